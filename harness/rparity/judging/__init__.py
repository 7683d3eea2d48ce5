"""Turns two traces into a Result: compare decides, explain adds hints, and this puts both into words."""
