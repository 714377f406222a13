"""Checks of code for rules whose pages stand elsewhere."""
