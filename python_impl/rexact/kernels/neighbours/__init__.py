"""Nearest neighbours, as the packages class and caret find and poll them."""
