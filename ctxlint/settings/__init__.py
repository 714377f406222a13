"""A project's settings: where each is declared, and what becomes of its value."""
