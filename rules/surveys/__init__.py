"""What `ctxlint inspect` lists, and what the closing line of a check counts."""
