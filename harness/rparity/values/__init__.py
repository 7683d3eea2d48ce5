"""One neutral model of values, and the conversions at its Python edge."""

OWN_MODELS = "rparity_models"  # with .R or .py, a project's own table of models
