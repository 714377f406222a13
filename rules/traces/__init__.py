"""The checks that find, in recorded runs, faults that other rules find in source."""
