"""`ctxlint compare`: two sets of runs, judged on success first and on cost second."""
