# Revenue and delivery times by region, from a raw export of orders.
library(dplyr)
library(tidyr)
library(lubridate)

customers <- read.csv("customers.csv") |>
  mutate(joined = ymd(joined))

orders <- read.csv("orders.csv") |>
  distinct() |>
  filter(quantity != 0) |>
  mutate(ordered = dmy(ordered), shipped = ymd(shipped))

typical_price <- median(orders$price, na.rm = TRUE)

sales <- orders |>
  left_join(customers, by = "customer") |>
  mutate(
    revenue = quantity * replace_na(price, typical_price),
    days_to_ship = as.numeric(shipped - ordered),
    weekday = wday(ordered),
    month = floor_date(ordered, "month")
  )

by_region <- sales |>
  group_by(region) |>
  summarise(
    orders = n(),
    total = sum(revenue),
    spread = sd(revenue),
    mean_days = mean(days_to_ship, na.rm = TRUE)
  )

monthly <- sales |>
  drop_na(region) |>
  count(month, region, wt = revenue) |>
  pivot_wider(names_from = region, values_from = n, values_fill = 0)

weekend_share <- mean(sales$weekday %in% c(1, 7))
print(by_region)
