"""How long the cache lives for a prompt, and what a gap between model turns costs under it."""

from msgspec import Struct

from ctxlint.cost import laws
from ctxlint.cost.pace import Pace, pace_of, tick_seconds
from ctxlint.cost.rates import Rates, rates_for
from ctxlint.data import documents
from ctxlint.patterns import lazy_pattern
from ctxlint.project.paths import folders_above
from ctxlint.project.project import memo
from ctxlint.prose.durations import parse_duration
from ctxlint.prose.hosts import UNKNOWN_HOST, Host, Role, hosts
from ctxlint.prose.prompt import Prompt

_OWN_LIFETIME = lazy_pattern(r"cacheTtl\W+(\w+)")


class Lifetime(Struct, frozen=True):
    rates: Rates
    host: Host
    source: str  # what set it, in words

    @property
    def tick(self) -> int:
        return tick_seconds(self.rates, self.host.longest_wait)

    @property
    def crossover(self) -> float:
        return laws.crossover_seconds(self.rates, self.tick)

    def pace(self, gap: float) -> Pace:
        return pace_of(gap, self.rates, self.host.longest_wait)


@memo
def lifetime_of(prompt: Prompt) -> Lifetime:
    """Take the lifetime from config, else front matter, host settings, the model or the host."""
    config, host = prompt.project.config, prompt.host
    rates = rates_for(config)
    if config.cache_ttl:
        return Lifetime(rates, host, "`cache-ttl`")
    own = _OWN_LIFETIME.search(prompt.document.front_matter.get("experimental", ""))
    if own and (seconds := parse_duration(own[1])):
        return Lifetime(rates.with_ttl(int(seconds)), host, "the front matter")
    for candidate in hosts().values() if host is UNKNOWN_HOST else [host]:
        if found := _from_settings(prompt, candidate):
            return Lifetime(rates.with_ttl(found[0]), candidate, found[1])
    if config.model:
        return Lifetime(rates, host, f"the default of {config.model}")
    whose = "a subagent's default" if prompt.role is Role.SUBAGENT else "the default"
    return Lifetime(rates.with_ttl(host.lifetime), host, whose)


def _from_settings(prompt: Prompt, host: Host) -> tuple[int, str] | None:
    scope = "subagent" if prompt.role is Role.SUBAGENT else "main"
    settings = [
        document
        for folder in folders_above(prompt.file.path)
        for name in reversed(host.settings)
        if (file := prompt.project.get(f"{folder}/{name}".lstrip("/")))
        for document in documents(file)
    ]
    for switch in host.switches:
        if switch.scope not in ("", scope):
            continue
        found = (each.get(switch.key) or each.get("env", switch.key) for each in settings)
        if value := next(filter(None, found), None):
            text = str(value.scalar).lower()
            is_on = text in ("1", "true", "yes", "on")
            seconds = switch.seconds * is_on if switch.seconds else parse_duration(text)
            if seconds and seconds >= 1:
                return int(seconds), f"`{switch.key}` in {value.file.path}"
    return None
