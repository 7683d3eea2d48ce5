"""e1071's support vector machines."""
