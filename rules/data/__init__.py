"""The checks of tool definitions and config for rules whose pages stand one folder up."""
