"""What to run and how to judge it, from rparity.toml or from the command line."""
