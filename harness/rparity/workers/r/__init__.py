"""The R side. Only this package imports rpy2."""
