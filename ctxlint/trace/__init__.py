"""Recorded runs: readers, the ledger of what each request cost, and reports."""
