sales <- read.csv("sales.csv")
y <- ts(sales$units, start = c(2019, 1), frequency = 12)
plot(y)
summary(y)

# yearly totals and growth on the year before
aggregate(y, FUN = sum)
growth <- diff(log(y), 12)
cat("Mean growth:", round(100 * mean(growth), 2), "%\n")

parts <- decompose(y)
plot(parts)
adjusted <- y - parts$seasonal
tail(adjusted)

t <- seq_along(y)
trend <- lm(adjusted ~ t)
coef(trend)
Box.test(resid(trend), lag = 6, type = "Ljung-Box")
print(acf(resid(trend), lag.max = 6, plot = FALSE))
predict(trend, data.frame(t = 49:51))
