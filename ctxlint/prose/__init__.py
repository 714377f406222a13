"""Prompts as prose: where they are, when they load, and what they order a model to do."""
