"""Times ctxlint beside its peers: `python -m benchmarks --help`."""
