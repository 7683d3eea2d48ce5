wines <- read.csv("wines.csv")
colMeans(wines)
z <- scale(wines)

pca <- prcomp(z)
summary(pca)
pca$rotation[, 1:2]
biplot(pca)

hc <- hclust(dist(z), method = "ward.D2")
plot(hc)
groups <- cutree(hc, k = 3)
table(groups)

set.seed(42)
km <- kmeans(z, centers = 3, nstart = 25)
km
wss <- sapply(1:3, function(k) kmeans(z, k, nstart = 25)$tot.withinss)
plot(wss, type = "b")
