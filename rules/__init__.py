"""The built-in rules: one module a rule, registered like any other plugin."""
