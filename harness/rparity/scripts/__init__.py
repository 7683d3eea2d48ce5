"""The code that each side runs, with a map back to the file that it came from."""
