import sys

from agent import solve
from config import Settings
from jobs import build

settings = Settings()
solve(" ".join(sys.argv[1:]), settings)
sys.exit(build(settings))
