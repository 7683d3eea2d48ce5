# Rebuilds credit.csv from caret's dummy-coded copy. From the repository root: Rscript data/make_credit.R
data(GermanCredit, package = "caret")

# The one indicator column of each row that is set, without its prefix.
level_of <- function(column) {
  prefix <- paste0(column, ".")
  indicators <- GermanCredit[startsWith(names(GermanCredit), prefix)]
  stopifnot(rowSums(indicators) == 1)
  substring(names(indicators), nchar(prefix) + 1)[max.col(indicators, "first")]
}

columns <- c(
  "CheckingAccountStatus", "Duration", "CreditHistory", "Purpose", "Amount", "SavingsAccountBonds",
  "EmploymentDuration", "InstallmentRatePercentage", "Personal", "OtherDebtorsGuarantors",
  "ResidenceDuration", "Property", "Age", "OtherInstallmentPlans", "Housing", "NumberExistingCredits",
  "Job", "NumberPeopleMaintenance"
)
credit <- data.frame(sapply(columns, simplify = FALSE, function(column) {
  if (column %in% names(GermanCredit)) GermanCredit[[column]] else level_of(column)
}))
# caret codes having a telephone as 0.
credit$Telephone <- ifelse(GermanCredit$Telephone == 0, "yes", "none")
credit$ForeignWorker <- ifelse(GermanCredit$ForeignWorker == 1, "yes", "no")
credit$Good.Loan <- GermanCredit$Class

write.csv(credit, "data/credit.csv", row.names = FALSE, quote = FALSE)
