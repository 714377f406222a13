"""Python, TypeScript and JavaScript as one IR, and the flow of values through it."""
