"""How a conversation goes on: its turns, loops, history and waits."""
