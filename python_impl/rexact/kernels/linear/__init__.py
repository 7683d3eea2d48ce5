"""The QR decomposition, least squares, and the reweighting step of generalised linear models."""
