"""The CART trees of Breiman, Friedman, Olshen and Stone, as R's rpart grows and cross-validates them."""
