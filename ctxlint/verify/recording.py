"""The recorded runs as a judge sees them: their waste, their text, and whose runs they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from msgspec import structs

from ctxlint.findings import Finding, Verification
from ctxlint.project.project import Project
from ctxlint.project.source import SourceFile
from ctxlint.rule import TraceCheck
from ctxlint.scanning import contains
from ctxlint.trace.findings import TraceFinding, findings_of
from ctxlint.trace.ledger import Account, Ledger, Step
from ctxlint.trace.masking import excerpt
from ctxlint.trace.model import ToolCall
from ctxlint.trace.rebuilds import cache_age
from ctxlint.trace.text_store import StoredText, TextStore
from ctxlint.verify.literals import files_holding, fragments, without_numbers

_TELLING = 24  # characters of a fragment that is unlikely to be in two programs by chance
_ENOUGH = 60  # characters of such fragments that identify a program
_FRAGMENTS_TRIED = 200
_REQUESTS_NAMED = 6
_PAUSE = 60  # seconds


class Recording:
    def __init__(
        self,
        ledgers: Sequence[Ledger],
        store: TextStore,
        checks: Sequence[TraceCheck],
        project: Project,
        findings: Sequence[Finding],
    ) -> None:
        self.project = project
        self.findings = findings  # from source
        self.accounts = [account for ledger in ledgers for account in ledger.accounts]
        self._ledgers = {account: ledger for ledger in ledgers for account in ledger.accounts}
        self.waste = [found for ledger in ledgers for found in findings_of(ledger, checks)]
        self._waste_by_rule = defaultdict(list)
        for found in self.waste:
            self._waste_by_rule[found.rule].append(found)
        self._calls: dict[str, list[tuple[Account, Step, ToolCall]]] = {}
        self._explained: set[object] = set()
        self._store = store
        self._texts: dict[Account, StoredText] = {}
        self._openings: dict[Account, list[str]] = {}
        self._holders: dict[str, set[str]] = {}
        self._shown: dict[tuple[Account, str], bool] = {}

    def waste_of(self, *rules: str) -> list[TraceFinding]:
        """Return what the trace checks of some rules found."""
        return [found for rule in rules for found in self._waste_by_rule[rule]]

    def calls_with(self, text: str) -> list[tuple[Account, Step, ToolCall]]:
        """Return the calls whose tool's name, command or path holds a text."""
        if text not in self._calls:
            self._calls[text] = [
                (account, step, call)
                for account in self.accounts
                for step in account.steps
                for call in step.request.calls
                if text in call.name or text in call.command or text in call.path
            ]
        return self._calls[text]

    @cached_property
    def pauses(self) -> list[tuple[Account, Step]]:
        """The requests that come more than a minute after the one before."""
        return [(a, step) for a in self.accounts for step in a.steps if cache_age(step) > _PAUSE]

    def file_of(self, finding: Finding) -> SourceFile | None:
        return self.project.get(finding.primary.span.path)

    def is_hosted(self, account: Account) -> bool:
        """Tell whether a host such as Claude Code made the run, with its own prompt and tools."""
        ledger = self._ledgers.get(account)
        return ledger is not None and ledger.session.hosted

    def shows(self, account: Account, *texts: str) -> bool:
        """Tell whether an agent was given one of some texts. Placeholders in them may be filled."""
        for text in texts:
            if (account, text) not in self._shown:
                parts = fragments(text)
                self._shown[account, text] = sum(map(len, parts)) >= _TELLING / 2 and self._holds(
                    account, parts
                )
        return any(self._shown[account, text] for text in texts)

    def runs_project(self, account: Account, paths: Iterable[str] | None = None) -> bool:
        """Tell whether an agent's prompt and tools are written in the project, or in `paths`."""
        if self.is_hosted(account):
            return False
        if account not in self._openings:
            parts = (
                part
                for text in _opening(account)
                for run in fragments(text, longest=None)
                for part in fragments(without_numbers(run))
                if len(part) >= _TELLING
            )
            self._openings[account] = list(islice(dict.fromkeys(parts), _FRAGMENTS_TRIED))
        opening = self._openings[account]
        needed = min(_ENOUGH, sum(map(len, opening)) / 2)
        among = None if paths is None else set(paths)
        found = 0
        for part in opening:
            if part not in self._holders:
                self._holders[part] = {file.path for file in files_holding(self.project, part)}
            holders = self._holders[part]
            found += len(part) * bool(holders if among is None else holders & among)
            if found >= needed:
                return True
        return False

    def confirm(self, detail: str, waste: Sequence[TraceFinding]) -> Verification | None:
        """Confirm a finding by the waste that it caused, and price that. No waste gives None."""
        if not waste:
            return None
        priced = [self._price(found) for found in waste]
        dearest = max(priced, key=lambda found: found.ite)
        numbers = tuple(step.number for step in dearest.steps)
        named = ", ".join(map(str, numbers[:_REQUESTS_NAMED]))
        if len(numbers) > _REQUESTS_NAMED:
            named += f" and {len(numbers) - _REQUESTS_NAMED} more"
        agent = dearest.account.agent
        place = (
            f"request{'s' * (len(numbers) != 1)} {named} of {excerpt(agent.name)} in {agent.path}"
        )
        if others := len({found.account for found in priced}) - 1:
            place += f", and {others} other agent{'s' * (others > 1)}"
        prices = [found.usd for found in priced]
        return Verification(
            "confirmed",
            f"{detail} ({place})" if numbers else detail,
            float(round(sum(found.ite for found in priced))),
            None if None in prices else round(sum(filter(None, prices)), 6),
            numbers,
        )

    def is_explained(self, waste: TraceFinding) -> bool:
        """Tell whether a confirmed finding has been charged for some of this waste."""
        return not self._explained.isdisjoint(_parts(waste))

    def _price(self, waste: TraceFinding) -> TraceFinding:
        """Settle it alone: two lines that cause one miss must both change to save it."""
        self._explained.update(_parts(waste))
        alone = structs.replace(waste, ite=0.0, shared_ite=0.0)
        if ledger := self._ledgers.get(waste.account):
            findings_of(ledger, [TraceCheck(waste.rule, lambda _: [alone])])
        return alone

    def _holds(self, account: Account, parts: list[str]) -> bool:
        text = bytes(self._text_of(account))
        return all(contains(text, part.encode()) for part in parts)

    def _text_of(self, account: Account) -> StoredText:
        if account not in self._texts:
            texts: dict[str, None] = {}
            for step in account.steps:
                request = step.request
                if request.body:
                    texts.update(dict.fromkeys([block.text for block in request.body.blocks]))
                else:
                    texts.update(
                        dict.fromkeys([request.prompt, *(c.result for c in request.calls)])
                    )
            self._texts[account] = self._store.keep("\n".join(texts).encode(errors="surrogatepass"))
        return self._texts[account]


def _opening(account: Account) -> list[str]:
    """Return the system prompt and the tools, or else the first message."""
    request = account.steps[0].request
    if not request.body:
        return [request.prompt]
    return [
        block.text for block in reversed(request.body.blocks[: request.body.history_start or 1])
    ]


def _parts(waste: TraceFinding) -> Iterator[object]:
    yield from waste.loads
    yield from (("turn", step) for step in waste.turns)
    yield from (("miss", step) for step in waste.misses)
    yield from (("premium", premium.step) for premium in waste.premiums)
    yield from ((waste.rule, step) for step in waste.shown_by)
