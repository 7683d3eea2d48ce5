# The German credit data. A CSV file keeps no order of levels, and the results depend on it.
credit <- read.csv("data/credit.csv")
credit_levels <- read.csv("data/credit_levels.csv")
for (column in unique(credit_levels$column)) {
  credit[[column]] <- factor(credit[[column]], credit_levels$level[credit_levels$column == column])
}
