"""The samplers with which analyses split their data. Positions count from 0."""
