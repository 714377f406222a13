"""The outputs of `ctxlint trace`. Each module has `write(summary, out)`."""
