"""Runs the rules on a project and decides which findings to report."""
