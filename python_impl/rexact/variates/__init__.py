"""R's random variates: `rexp`, `rbinom` and the rest, draw for draw."""
