"""The output formats of `ctxlint check`: one module a format, each with `write`."""
