"""Times fraudmart beside the scripts that a team would write instead. See `python -m benchmarks --help`."""
