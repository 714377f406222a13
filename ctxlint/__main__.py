import os
import sys

# `python -m` puts the working folder on the path, where the checked code could shadow a library.
sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != os.getcwd()]

from ctxlint.cli import main  # noqa: E402

main()
