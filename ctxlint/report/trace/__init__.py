"""The outputs of `ctxlint trace`. `formats` lists them."""
