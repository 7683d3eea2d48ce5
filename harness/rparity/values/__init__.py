"""One neutral model of values, and the conversions at its Python edge."""
