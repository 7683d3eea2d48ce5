"""Renders a Result. Nothing here computes or decides."""
