"""Speed, as ratios measured side by side in one run. Start with `python -m benchmarks --help`."""
