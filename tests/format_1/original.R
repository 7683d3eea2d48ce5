x <- c(1, 2, 3, 6)
d <- data.frame(x, g = factor(c("b", "a", "b", NA)), day = as.Date("2020-01-01") + 0:3)
fit <- lm(x ~ day, d)
spread <- 0
spread <- sd(x)
print(mean(x))
