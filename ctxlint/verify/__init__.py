"""`ctxlint check --trace`: findings from source, held against recorded runs."""
