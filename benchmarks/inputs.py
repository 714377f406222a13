"""What is checked, and what ctxlint must reach on it."""

from collections.abc import Mapping

from msgspec import Struct

from .peers import AGNIX, CACHEDRIFT, PCDLINT, SEMGREP, SKILLSAW, Peer
from .results import Target

_ON_SCRIPT = {CACHEDRIFT: Target(faster=2), SEMGREP: Target(faster=10)}
_ON_PYTHON = {**_ON_SCRIPT, PCDLINT: Target(faster=10)}  # pcdlint reads nothing else
_ON_SKILLS = {SKILLSAW: Target(faster=2), AGNIX: Target()}


class Package(Struct, frozen=True):
    source: str
    targets: Mapping[Peer, Target]
    # Every tool runs in this folder. Some would pass over a `dist` that lay below it.
    folder: str = "."
    edited: tuple[str, ...] = ()  # files that the warm runs change, one file a run


NANOBOT = Package(
    "pypi:nanobot-ai==0.5.0",
    _ON_PYTHON,
    # The prompt's builder, the agent loop, the shell tool and a file far from all three.
    edited=(
        "nanobot/agent/context.py",
        "nanobot/agent/loop.py",
        "nanobot/agent/tools/shell.py",
        "nanobot/cron/service.py",
    ),
)
SKILL_PACK = Package("npm:ecc-universal@2.0.0", _ON_SKILLS)
TUNED = (NANOBOT, Package("npm:@oh-my-pi/pi-coding-agent@13.19.0", _ON_SCRIPT), SKILL_PACK)
# Never profile these: they show whether the speed carries over to code that it was not tuned on.
UNTUNED = (
    Package("pypi:fast-agent-mcp==0.10.48", _ON_PYTHON),
    Package("npm:@google/gemini-cli-core@0.61.0", _ON_SCRIPT, folder="dist/src"),
    Package("npm:oh-my-claude-sisyphus@5.5.0", _ON_SKILLS, folder="skills"),
)
