# Who repays a loan, by housing and years in the job: a C5.0 tree, three boosted ones, and one with costs.
library(C50)
loans <- read.csv("data/credit_scoring.csv", stringsAsFactors = TRUE)

set.seed(2411)
rows <- sample(nrow(loans), 3000)
training <- loans[rows, ]
testing <- loans[-rows, ]
predicted_counts <- function(fit) as.vector(table(predict(fit, testing)))

tree <- C5.0(Status ~ Home + Seniority, training)
tree_size <- tree$size
train_errors <- sum(predict(tree, training) != training$Status)
test_counts <- predicted_counts(tree)

boosted <- C5.0(Status ~ Home + Seniority, training, trials = 3)
p_bad <- unname(predict(boosted, testing, type = "prob")[, "bad"])
first_p_bad <- p_bad[1:3]

# To call a bad risk good costs twice the opposite error.
costs <- matrix(c(0, 2, 1, 0), 2, dimnames = rep(list(levels(loans$Status)), 2))
cost_counts <- predicted_counts(C5.0(Status ~ Home + Seniority, training, costs = costs))

next_uniforms <- runif(5)
cat(sprintf("%d of %d new loans are called bad, and %d with costs\n", test_counts[1], nrow(testing), cost_counts[1]))
