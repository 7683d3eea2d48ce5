import io

import pandas as pd

d = pd.read_csv(io.StringIO("unit price,2020,gain-%\n1.5,3.5,0.1\n2.5,4.5,0.2"))
d.columns = d.columns.str.replace(r"[^\w.]", ".", regex=True).str.replace(r"^(\d)", r"X\1", regex=True)
total = (d["unit.price"] * d["X2020"]).sum()
