# Writes data/boston.csv from the MASS package. Run it from the root of the repository.
write.csv(MASS::Boston, "data/boston.csv", row.names = FALSE, quote = FALSE)
stopifnot(all(read.csv("data/boston.csv") == MASS::Boston))
