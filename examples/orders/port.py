"""Revenue and delivery times by region: the port of original.R."""

import pandas as pd

customers = pd.read_csv("customers.csv", parse_dates=["joined"])

orders = pd.read_csv("orders.csv").drop_duplicates()
orders = orders[orders["quantity"].notna() & (orders["quantity"] != 0)]  # filter() drops NA
orders["ordered"] = pd.to_datetime(orders["ordered"], dayfirst=True)
orders["shipped"] = pd.to_datetime(orders["shipped"])

typical_price = orders["price"].median()

sales = orders.merge(customers, on="customer", how="left")
sales["revenue"] = sales["quantity"] * sales["price"].fillna(typical_price)
sales["days_to_ship"] = (sales["shipped"] - sales["ordered"]).dt.days
sales["weekday"] = (sales["ordered"].dt.dayofweek + 1) % 7 + 1  # wday(): Sunday is 1
sales["month"] = sales["ordered"].dt.to_period("M")

by_region = sales.groupby("region", dropna=False, as_index=False).agg(  # group_by() keeps NA
    orders=("order", "size"),
    total=("revenue", "sum"),
    spread=("revenue", "std"),
    mean_days=("days_to_ship", "mean"),
)

monthly = sales.pivot_table(index="month", columns="region", values="revenue", aggfunc="sum", fill_value=0)
monthly = monthly.reset_index()

weekend_share = sales["weekday"].isin([1, 7]).mean()
print(by_region)
