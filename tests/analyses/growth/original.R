library(lmtest)
library(sandwich)

dat <- read.csv("growth.csv")

mm <- nls(rate ~ Vm * conc / (K + conc), dat, start = list(Vm = 200, K = 0.1))
summary(mm)

m1 <- lm(rate ~ log(conc), dat)
m2 <- update(m1, . ~ . + I(log(conc)^2) + batch)
anova(m1, m2)
confint(m2)
coeftest(m2, vcov = vcovHC(m2, type = "HC1"))
shapiro.test(residuals(m2))

wilcox.test(rate ~ batch, dat, exact = FALSE)

counts <- glm(colonies ~ conc + batch + offset(log(hours)), family = poisson, data = dat)
summary(counts)
cat("AIC:", AIC(counts), "\n")
