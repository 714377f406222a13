"""Orders that bring a command's output into context: all of it, or only its start."""

from collections.abc import Iterator

from msgspec import Struct

from ctxlint.patterns import lazy_pattern
from ctxlint.prose.actor import orders
from ctxlint.prose.commands import (
    OrderedCommand,
    is_in_a_table_to_run,
    notable_commands,
    traits_of,
    unwrapped,
)
from ctxlint.prose.knowledge import load
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.sentences import Sentence, lower, plain_text, sentences_in
from ctxlint.prose.wording import opens, says
from ctxlint.shell import Command

_FIRST_LINES = lazy_pattern(r"1,\d+p|\d+q")
_HEAD = lazy_pattern(r"(?:2>&1)?[\s|]*head\b(?: -[nc]? ?\d+)?$")
_VARIANTS = 3  # of one program in one fence: a menu, not a procedure


class Output(Struct, frozen=True):
    """An order that shows output to the model. `command` is empty if the order is in words."""

    start: int
    end: int
    prints: str = ""
    command: str = ""
    doubtful: bool = False
    stands_alone: bool = False  # no other command depends on its status or output


def _reaches_the_model(command: Command) -> bool:
    stages = (command, *command.piped_to)
    return not (command.captured or command.background or any(s.stdout_diverted for s in stages))


def _filters(command: Command) -> list[Command]:
    return [s for s in command.piped_to if s.name not in load("commands")["pass_through"]]


def _explanation(ordered: OrderedCommand) -> list[str]:
    """Return the prose that goes with a command."""
    block = ordered.snippet.block
    blocks = [block.lead_in] if block.kind == "fence" and block.lead_in else [block]
    return [sentence.said for sentence in sentences_in(blocks)]


def _is_in_a_catalogue(ordered: OrderedCommand) -> bool:
    """Whether the command is one of several that are listed for look-up."""
    block = ordered.snippet.block
    introduction = sentences_in([block.lead_in or block] if block.kind == "fence" else [block])
    if any(any(orders("run_command", sentence)) for sentence in introduction):
        return False
    titles = list(map(lower, block.section.titles[:2]))
    if titles and opens("good_mark", titles[0]):
        return False
    program = unwrapped(ordered.command)[:1]
    variants = [c for c in ordered.snippet.script.commands if unwrapped(c)[:1] == program]
    if len(variants) >= _VARIANTS:
        return True
    if block.kind == "row":
        return not block.text.lstrip("| *")[:1].isdigit() and not is_in_a_table_to_run(block)
    if block.kind != "fence":
        return says("catalogue_title", *titles[:1])
    if len(ordered.snippet.script.commands) > 1 and says("catalogue_title", *titles):
        return True
    # Under a topic's heading, with no order above it, a fence only shows how a thing is done.
    is_bare = not any(any(orders("any_verb", sentence)) for sentence in introduction)
    return is_bare and len(titles) > 1 and not says("procedure_title", titles[0])


def _is_only_offered(ordered: OrderedCommand) -> bool:
    """Whether the command is an aside, or the alternative to one above it."""
    snippet = ordered.snippet
    if sentence := snippet.sentence:
        before = sentence.said[: snippet.offset - sentence.start]
        return before.count("(") > before.count(")")
    above = snippet.script.text[: ordered.command.start].rstrip().rpartition("\n")[2].strip()
    return above.startswith("#") and opens("another_way", lower(above.lstrip("#")))


def _without_merge(ordered: OrderedCommand) -> str:
    return ordered.text.removesuffix("2>&1").rstrip()


def _stands_alone(ordered: OrderedCommand) -> bool:
    text, command = ordered.snippet.script.text, ordered.command
    before = text[: command.start].rpartition("\n")[2].strip()
    after = text[command.end :].partition("\n")[0].strip()
    is_own_line = before in ("", "$") and after[:1] in ("", "#")
    return is_own_line and not command.conditional and "$?" not in text[command.end :]


def _sentences_about_output(prompt: Prompt) -> Iterator[Sentence]:
    for section in prompt.sections_about("may_order_output"):
        yield from sentences_in(section.blocks)


def uncapped_outputs(prompt: Prompt) -> Iterator[Output]:
    """Yield each order to run a plainly verbose command with nothing that limits its output."""
    covered = set()
    for ordered in notable_commands(prompt):
        command, block = ordered.command, ordered.snippet.block
        traits = traits_of(command)
        if traits.prints and _reaches_the_model(command) and not _filters(command):
            covered |= {block, block.lead_in}
            doubtful = (
                traits.doubtful
                or _is_only_offered(ordered)
                or says("kept_out", *_explanation(ordered))
                or (_is_in_a_catalogue(ordered) and not traits.huge)
            )
            yield Output(
                ordered.start,
                ordered.end,
                traits.prints,
                _without_merge(ordered),
                doubtful,
                _stands_alone(ordered),
            )
    for sentence in _sentences_about_output(prompt):
        block = sentence.block
        if block in covered or not says("whole_output", sentence.said):
            continue
        is_ordered = any(
            opens("whole_output_object", sentence.said[verb.end() :])
            for verb in orders("dump", sentence)
        )
        if is_ordered and not says("kept_out", plain_text(block.step)):
            yield Output(sentence.start, sentence.end, "a whole log")


def _keeps_only_the_start(stage: Command) -> bool:
    if stage.name == "sed":
        return any(map(_FIRST_LINES.fullmatch, stage.words))
    return stage.name == "head"


def _seeks_the_outcome_at_the_top(ordered: OrderedCommand) -> bool:
    """Whether the start of a log file is read to learn how a run ended."""
    command = ordered.command
    return (
        command.name == "head"
        and command.words[-1].endswith(".log")
        and not any(each.name == "tail" for each in ordered.snippet.script.commands)
        and says("outcome", *_explanation(ordered))
        and not says("keeps_end", *_explanation(ordered))
    )


def _pipes_to_head(sentence: Sentence) -> bool:
    heads = [code for _, code in sentence.code if _HEAD.match(code)]
    return bool(heads) and any(orders("pipe", sentence))


def outputs_cut_short(prompt: Prompt) -> Iterator[Output]:
    """Yield each order that keeps only the start of output whose outcome is at the end."""
    covered = set()
    for ordered in notable_commands(prompt):
        command, block = ordered.command, ordered.snippet.block
        filters = _filters(command)
        if (
            filters
            and all(map(_keeps_only_the_start, filters))
            and traits_of(command).verdict
            and _reaches_the_model(command)
            and not any(stage.name == "tee" for stage in command.piped_to)
        ):
            covered |= {block, block.lead_in}
            end = ordered.snippet.offset + filters[-1].end
            yield Output(ordered.start, end, command=_without_merge(ordered))
        elif _seeks_the_outcome_at_the_top(ordered):
            covered |= {block, block.lead_in}
            yield Output(ordered.start, ordered.end)
    for sentence in _sentences_about_output(prompt):
        text = plain_text(sentence.block.step)
        if (
            sentence.block not in covered
            and (
                says("verdict_output", sentence.said)
                or (says("run_output", sentence.said) and says("how_it_ended", text))
            )
            and (any(orders("keeps_start", sentence)) or _pipes_to_head(sentence))
            and not says("keeps_end", text)
        ):
            yield Output(sentence.start, sentence.end)
