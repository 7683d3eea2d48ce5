survey <- read.csv("survey.csv", stringsAsFactors = TRUE)
str(survey)
summary(survey)

survey$band <- cut(survey$age, c(17, 35, 55, 80))
table(survey$band)
table(survey$region)

tab <- table(survey$band, survey$voted)
tab
round(prop.table(tab, 1), 2)
chisq.test(tab)

tapply(survey$income, survey$region, median)
aggregate(income ~ region + voted, survey, mean)
quantile(survey$income, c(0.1, 0.5, 0.9))
cor(survey[c("age", "income")])
cor.test(survey$age, log(survey$income))

fit <- aov(log(income) ~ region, survey)
summary(fit)
TukeyHSD(fit)
