"""The checks of prompts for rules whose pages stand one folder up, and what they share."""
