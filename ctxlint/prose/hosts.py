"""Agent hosts, and what a path says about the file's role under them."""

import re
from collections.abc import Mapping
from enum import StrEnum
from functools import cache, lru_cache

from msgspec import Struct, convert

from ctxlint.cost.pace import LONGEST_WAIT
from ctxlint.prose.knowledge import load


class Role(StrEnum):
    """What a prompt is to its host, which decides when it loads."""

    MEMORY = "memory"  # at the start of a session
    RULE = "rule"  # at the start, or when a path matches
    SYSTEM = "system"  # with every request
    SKILL = "skill"  # its description always, its body on invocation
    COMMAND = "command"  # on invocation
    SUBAGENT = "subagent"  # in a fresh context
    REFERENCE = "reference"  # when it is imported or read
    TOOL = "tool"  # a tool's description: with every request
    RESULT = "result"  # what a tool returns


class Switch(Struct, frozen=True):
    key: str
    seconds: int | None = None
    scope: str = ""


class Host(Struct, frozen=True):
    """See `knowledge/hosts.yaml` for the fields. The defaults stand for an unknown host."""

    name: str = ""
    title: str = "the host"
    folders: tuple[str, ...] = ()
    files: dict[Role, tuple[str, ...]] = {}
    front_matter: tuple[str, ...] = ()
    lifetime: int = 300
    longest_wait: int = LONGEST_WAIT
    longest_call: int = 7200
    output_tokens: int = 10_000
    import_depth: int = 1
    settings: tuple[str, ...] = ()
    switches: tuple[Switch, ...] = ()
    tick: str = "Give that call a time limit of {timeout_s} s."
    long_tick: str = ""


UNKNOWN_HOST = Host()


@cache
def hosts() -> Mapping[str, Host]:
    return {
        name: convert({"name": name, **facts}, Host)
        for name, facts in load("hosts")["hosts"].items()
    }


@cache
def _file_patterns() -> list[tuple[re.Pattern[str], Role, Host]]:
    tables = [(convert(load("hosts")["shared"], dict[Role, tuple[str, ...]]), UNKNOWN_HOST)]
    tables += [(host.files, host) for host in hosts().values()]
    return [
        (re.compile(f"/(?:{'|'.join(map(_translate, globs))})$"), role, host)
        for files, host in tables
        for role, globs in files.items()
    ]


def _translate(glob: str) -> str:
    return re.escape(glob).replace(r"\*\*", ".*").replace(r"\*", "[^/]*")


@lru_cache(maxsize=4096)
def named_role(path: str) -> tuple[Role, Host] | None:
    """Return the role of a path that a host loads by name, and that host."""
    for pattern, role, host in _file_patterns():
        if pattern.search(f"/{path}"):
            return role, host
    return None


def host_by_folder(path: str) -> Host | None:
    folders = path.split("/")[:-1]
    return next((host for host in hosts().values() if set(host.folders) & set(folders)), None)


def role_by_folder(path: str) -> Role | None:
    """Return the role that the nearest telling folder gives."""
    for depth, folder in enumerate(reversed(path.lower().split("/")[:-1])):
        for role, names in load("hosts")["folders"].items():
            if folder in names:
                # A skill's own folder holds its references.
                return Role.REFERENCE if role == Role.SKILL and depth else Role(role)
    return None


def is_named_for_people(path: str) -> bool:
    return (
        path.rpartition("/")[2].lower().partition(".")[0] in load("hosts")["not_prompts"]["names"]
    )


def is_in_documentation(path: str) -> bool:
    """Whether a folder of documentation holds the path. `commands/docs/` is not one."""
    knowledge = load("hosts")
    for folder in path.lower().split("/")[:-1]:
        if folder in knowledge["not_prompts"]["folders"]:
            return True
        if any(folder in names for names in knowledge["folders"].values()):
            break
    return False
