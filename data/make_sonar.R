# Writes sonar.csv from mlbench's copy. From the repository root: Rscript data/make_sonar.R
data(Sonar, package = "mlbench")
write.csv(Sonar, "data/sonar.csv", row.names = FALSE, quote = FALSE)
