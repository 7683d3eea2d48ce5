# Writes credit_scoring.csv from modeldata's copy. From the repository root: Rscript data/make_credit_scoring.R
data(credit_data, package = "modeldata")
write.csv(credit_data[c("Status", "Home", "Seniority")], "data/credit_scoring.csv", row.names = FALSE, quote = FALSE)
