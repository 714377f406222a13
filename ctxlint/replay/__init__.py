"""`ctxlint trace --what-if`: recorded requests replayed through the cost model under a change."""
