"""Prompts: where they are, when they load, and what they order a model to do."""

from ctxlint.cost.pace import Pace
from ctxlint.prose.advice import logged, waiting_help
from ctxlint.prose.discovery import prompts_in
from ctxlint.prose.gaps import Gap
from ctxlint.prose.hosts import Host, Role
from ctxlint.prose.lifetime import Lifetime, lifetime_of
from ctxlint.prose.loading import (
    Import,
    always_tokens,
    body_tokens,
    files_named,
    imports_of,
    is_always_loaded,
    loaded_tokens,
    tokens_of,
)
from ctxlint.prose.output import Output, outputs_cut_short, uncapped_outputs
from ctxlint.prose.prompt import Prompt
from ctxlint.prose.reads import EarlyLoad, early_loads
from ctxlint.prose.supervision import (
    Omission,
    SilenceVerdict,
    missing_ways_to_wait,
    silence_verdicts,
)
from ctxlint.prose.template_reads import TemplateRead, template_reads
from ctxlint.prose.waits import Wait, waits_in

__all__ = [
    "EarlyLoad",
    "Gap",
    "Host",
    "Import",
    "Lifetime",
    "Omission",
    "Output",
    "Pace",
    "Prompt",
    "Role",
    "SilenceVerdict",
    "TemplateRead",
    "Wait",
    "always_tokens",
    "body_tokens",
    "early_loads",
    "files_named",
    "imports_of",
    "is_always_loaded",
    "lifetime_of",
    "loaded_tokens",
    "logged",
    "missing_ways_to_wait",
    "outputs_cut_short",
    "prompts_in",
    "silence_verdicts",
    "template_reads",
    "tokens_of",
    "uncapped_outputs",
    "waiting_help",
    "waits_in",
]
