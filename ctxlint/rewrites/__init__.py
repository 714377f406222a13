"""The edits behind fixes to code: libcst for Python, exact ranges for JavaScript."""
