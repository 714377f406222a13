"""The commands that a prompt orders, and what is known about them."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache

from msgspec import Struct, convert

from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.prose.actor import Voice, directs, orders, voice_before, voice_in_fence
from ctxlint.prose.knowledge import load
from ctxlint.prose.markdown import Block, Section
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.sentences import Sentence, sentences_in, sentences_of
from ctxlint.prose.wording import closes, opens, says
from ctxlint.shell import Command, Script, parse_shell

_ARGUMENTS = lazy_pattern(r"(?:\\\n|<[\w -]{1,40}>|[^\n`;&#>]){0,600}")
_END_OF_ARGUMENTS = lazy_pattern(r"(?:^|\s)(?:\d?$|\|.*)")
_UNMARKED = lazy_pattern(
    r"(?i:\b(?:run|execute|call|use|with)):?\s+[\"']?(\S.{0,200}?)[\"']?"
    r"(?=(?<=\w)[.,]?$|[,;]\s|\s+(?:and|or|to|then|so|first|in|on|for|from|before|after|when|if)\b|$)"
)
_TRANSCRIPT = lazy_pattern(r"(?m)^ *\$ .*[^\\\n]\n *[^$#\s]")  # a command with its output
_NAME = lazy_pattern(r"[\w.-]*\w")
_LONGEST_COMMAND = 600
_MOST_ROWS = 12
_LABEL = lazy_pattern(r"[^a-z`]*(?:[^`.]{0,50}(?::|->|\u2192)[\s!]*)?`")
_NUMBERED_ROW = lazy_pattern(r"[\s|]*\d+\.?\s*\|\s*`")
_PROSE_LINE = lazy_pattern(r"(?m)^\s*(?:[A-Z][a-z]+:? [a-z(]|[^\x00-\x7f]|[\[{]|\d+\. )")


class Traits(Struct, frozen=True, rename={"with_": "with"}):
    """An entry of `knowledge/commands.yaml`."""

    programs: tuple[str, ...] = ()
    with_: str = ""
    unless: str = ""
    prints: str = ""
    huge: bool = False
    doubtful: bool = False
    verdict: bool = False
    slow: bool = False


@cache
def known_programs() -> Mapping[str, list[Traits]]:
    table: dict[str, list[Traits]] = {}
    for traits in convert(load("commands")["commands"], list[Traits]):
        for program in traits.programs:
            table.setdefault(program, []).append(traits)
    return table


def _look_up(program: str, arguments: str) -> Traits:
    knowledge = load("commands")
    script = arguments.partition(" ")[0] if program in knowledge["interpreters"] else program
    if re.search(knowledge["verdict_scripts"], script):
        return Traits(verdict=True)
    entries = known_programs().get(program, ())
    return next((traits for traits in entries if _fits(traits, arguments)), Traits())


def _fits(traits: Traits, arguments: str) -> bool:
    is_excluded = traits.unless and re.search(traits.unless, arguments)
    return not is_excluded and re.search(traits.with_, arguments) is not None


def unwrapped(command: Command) -> tuple[str, ...]:
    """Return the words of the command that `sudo`, `timeout`, `uv run` and the like run."""
    wrappers = load("commands")["wrappers"]
    words = command.words
    while words:
        words = (words[0].rpartition("/")[2], *words[1:])
        length = next((n for n in (2, 1) if " ".join(words[:n]) in wrappers), 0)
        if not length:
            break
        own, words = wrappers[" ".join(words[:length])], words[length:]
        while words and (words[0].startswith("-") or "=" in words[0]):
            words = words[1:]
        words = words[own:]
    return words


def traits_of(command: Command) -> Traits:
    words = unwrapped(command)
    return _look_up(words[0], " ".join(words[1:])) if words else Traits()


def is_detached(command: Command) -> bool:
    return command.background or command.name in load("commands")["detachers"]


def shows_a_file(command: Command) -> bool:
    return command.name == "cat" and not (command.piped_to or command.redirects or command.captured)


def is_in_a_table_to_run(block: Block) -> bool:
    """Whether the prose above or below a row's table says to run all of its commands."""
    if block.kind != "row":
        return False
    below = [each for each in block.around(0, _MOST_ROWS) if each.kind != "row"][:1]
    beside = [
        *sentences_in([block.lead_in] if block.lead_in else [])[-1:],
        *sentences_in(below)[:1],
    ]
    return any(any(orders("run_all", sentence)) for sentence in beside)


class Snippet(Struct, eq=False):
    """The shell in a fence or in inline code."""

    script: Script
    offset: int  # of the script's text in the prompt
    block: Block
    sentence: Sentence | None = None  # None for a fence

    def is_ordered(self, command: Command) -> bool:
        """Whether the model is told to run one of its commands."""
        if command.function:
            return False
        if self.sentence is None:
            return voice_in_fence(self.block, self.offset + command.start) is Voice.ORDER
        sentence, at = self.sentence, self.offset - self.sentence.start
        if voice_before(sentence, at) is not Voice.ORDER:
            return False
        rest = sentence.said[at + len(self.script.text) + 1 :]
        if says("run_it", rest):
            return any(orders("run_command", sentence))
        if opens("predicate", rest):
            return False
        label = _LABEL.match(sentence.said)
        is_labelled = label is not None and label.end() == at and sentence.block.kind != "row"
        is_labelled = is_labelled or bool(_NUMBERED_ROW.fullmatch(sentence.said, 0, at))
        is_next_step = closes("condition_met", sentence.said[: at - 1])
        is_a_cell = sentence.said[:at].rstrip("` ").endswith("|") and is_in_a_table_to_run(
            self.block
        )
        return is_labelled or is_next_step or is_a_cell or directs(sentence, at)


def is_shell_fence(block: Block) -> bool:
    """Whether a fence holds commands to run, and not a script's source or something else."""
    if block.kind != "fence" or block.text.lstrip().startswith("#!"):
        return False
    if _TRANSCRIPT.search(block.text):
        return False
    if block.language:
        return block.language in load("commands")["shell_languages"]
    return not _PROSE_LINE.search(block.text)


def _unmarked_commands(sentence: Sentence) -> list[tuple[int, str]]:
    """Return what follows "run" in plain text, if it starts with a known program."""
    return [
        (sentence.start + match.start(1), match[1])
        for match in _UNMARKED.finditer(sentence.text)
        if match[1].split()[0].rpartition("/")[2] in (*known_programs(), "sleep")
    ]


@memo
def snippets_in(prompt: Prompt, block: Block) -> list[Snippet]:
    if is_shell_fence(block):
        return [Snippet(parse_shell(block.text), block.start, block)]
    return [
        Snippet(parse_shell(code.replace("\n", " ")), offset, block, sentence)
        for sentence in sentences_of(block)
        for offset, code in sentence.code or _unmarked_commands(sentence)
        if " " in code or code in known_programs()
    ]


class OrderedCommand(Struct, frozen=True):
    snippet: Snippet
    command: Command

    @property
    def start(self) -> int:
        return self.snippet.offset + self.command.start

    @property
    def end(self) -> int:
        return self.snippet.offset + self.command.end

    @property
    def text(self) -> str:
        return self.snippet.script.text[self.command.start : self.command.end]


def commands_in(prompt: Prompt, blocks: list[Block]) -> Iterator[OrderedCommand]:
    """Yield the commands that the blocks order."""
    for block in blocks:
        for snippet in snippets_in(prompt, block):
            for command in snippet.script.commands:
                if snippet.is_ordered(command):
                    yield OrderedCommand(snippet, command)


@cache
def _program_words() -> frozenset[bytes]:
    verbose = (name for name, entries in known_programs().items() if any(e.prints for e in entries))
    return frozenset(name.partition("-")[0].encode() for name in verbose)


def _seems_verbose(text: str, at: int) -> bool:
    """Try the rest of a line against the table, so that most lines need no parsing."""
    line = _ARGUMENTS.match(text, at)
    program, _, rest = " ".join(line[0].replace("\\\n", " ").split() if line else ()).partition(" ")
    arguments = _END_OF_ARGUMENTS.sub("", rest).replace('"', "").replace("'", "")
    return any(
        _fits(traits, arguments) for traits in known_programs().get(program, ()) if traits.prints
    )


def _seems_cut(text: str, at: int) -> bool:
    line = text[max(0, at - _LONGEST_COMMAND) : at].replace("\\\n", " ").rpartition("\n")[2]
    names = _NAME.findall(line.rpartition("`")[2].partition("|")[0])
    has_verdict = (
        name.endswith((".sh", ".py")) or any(e.verdict for e in known_programs().get(name, ()))
        for name in names
    )
    if not line.rstrip().endswith("|"):
        return ".log" in text[at : at + _LONGEST_COMMAND].partition("\n")[0]
    return any(has_verdict)


@memo
def notable_commands(prompt: Prompt) -> list[OrderedCommand]:
    """Return the ordered commands in blocks that seem to hold a verbose one, or one cut short."""
    text = prompt.text
    found = [at for at in prompt.offsets(_program_words()) if _seems_verbose(text, at)]
    found += [at for at in prompt.offsets((b"head", b"sed")) if _seems_cut(text, at)]
    places: dict[Section, list[int]] = {}
    for at in sorted(found):
        places.setdefault(prompt.document.section_at(at), []).append(at)
    blocks = [
        block
        for section, offsets in places.items()
        for block in section.blocks
        if bisect_left(offsets, block.start) < bisect_left(offsets, block.end)
    ]
    return list(commands_in(prompt, blocks))
