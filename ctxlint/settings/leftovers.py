"""Dead settings that mislead no one: in code that never runs, or beside the one that works."""

from ctxlint.code import ir
from ctxlint.code.calls import callers, passed
from ctxlint.code.identifiers import parts
from ctxlint.code.modules import family, mentions, search_word
from ctxlint.code.scopes import Scope, ScopeKind
from ctxlint.code.unwired import is_an_entry, is_never_read, is_unwired
from ctxlint.findings import Confidence
from ctxlint.patterns import lazy_pattern
from ctxlint.project.project import memo
from ctxlint.project.source import CODE, DATA, SourceFile
from ctxlint.settings.declarations import Declaration
from ctxlint.settings.idle import idle_method_at, word_of_module
from ctxlint.settings.line_filters import is_settings_module, possible_reads
from ctxlint.settings.names import known

_GIVEN_A_NUMBER = lazy_pattern(rb"=\d")
_MOST_ROWS = 10
_MOST_USERS = 2
_FEWEST_IGNORED = 4
_FROM_ENVIRONMENT = tuple(
    lead + quote for lead in (b"getenv(", b"environ.get(", b"environ[") for quote in (b'"', b"'")
)
_FROM_SETTINGS = (b"config.", b"settings.", b"cfg.")


def is_left_over(declared: Declaration) -> bool:
    origin = declared.origin
    if _is_aside(declared) or _is_a_fact(declared):
        return True
    if declared.access is None and isinstance(origin, ir.Param):
        function = origin.scope
        return _mirrors_a_twin(origin) or _is_a_stand_in(function) or _is_never_called(function)
    if declared.access == "field" and declared.owner and _is_only_declared(declared.owner):
        return True
    return (
        _has_a_working_twin(declared)
        or _is_applied_for_callers(declared)
        or _is_superseded(declared)
        or _is_abandoned(declared.node.file)
    )


def _is_aside(declared: Declaration) -> bool:
    """Tell a stand-in for tests, the build of a site, and a constant for a screen."""
    names = declared.node.file.path.rpartition(".")[0].split("/")
    asides = known("asides") if declared.class_name else known("asides") | known("screens")
    return declared.confidence is not Confidence.HIGH and not asides.isdisjoint(names)


def _is_a_fact(declared: Declaration) -> bool:
    """Tell what a model can take, in a table of models, from a limit that a user sets."""
    node = declared.node
    if {"model", "limits"} <= set(parts(_stem_of(node.file.path))):
        return True
    name = search_word(ir.name_of(node))
    is_a_models = "model" in parts(declared.class_name)
    return is_a_models and node.project.count(name, CODE, (b" ",), _GIVEN_A_NUMBER) > _MOST_ROWS


def _is_only_declared(cls: Scope) -> bool:
    """Tell a bare class of hooks that no code names, which a worker's command line loads."""
    if cls.bases or cls.decorators or is_settings_module(cls.file):
        return False
    fields = (group[0].value for group in cls.parts[0].facts.bindings.values())
    return any(isinstance(value, ir.Name) for value in fields) and is_never_read(cls)


def _has_a_working_twin(declared: Declaration) -> bool:
    """Tell a field for which another module reads the environment, or has its own variable."""
    cls, name = declared.owner, ir.name_of(declared.node)
    if cls is None or cls.kind is not ScopeKind.CLASS:
        return False
    project = cls.project
    if "BaseSettings" in map(ir.name_of, cls.bases):
        readers = project.containing(name.upper().encode(), CODE, _FROM_ENVIRONMENT)
        return any(each is not cls.file for each in readers)
    if is_settings_module(cls.file) or project.count(search_word(cls.name)) > 1:
        return False
    others = (each for each in project.containing(search_word(name), CODE) if each is not cls.file)
    return any(possible_reads(each, name, as_a_field=False) for each in others)


def _is_applied_for_callers(declared: Declaration) -> bool:
    """Tell a limit that a public method keeps to, in a class that is exported and never built."""
    node, cls = declared.node, declared.node.scope.owner
    if cls is None or declared.access != "field":
        return False
    places = node.file.offsets_between(search_word(ir.name_of(node)), cls.start, cls.end)
    methods = (idle_method_at(node.file, at) for at in places)
    if not any(name and not name.startswith("_") for name in methods):
        return False
    users = cls.project.containing(search_word(cls.name), family(cls.file))
    others = [each for each in users if each is not cls.file]
    return bool(others) and all(map(is_an_entry, others)) and not callers(cls)


def _is_a_stand_in(function: Scope) -> bool:
    """Tell a function that ignores most of its options, which it takes only to match another."""
    options = [each.name for each in function.params if each.name and each.default]
    named = (mentions(function.file, name, within=function) for name in options)
    ignored = sum(not any(isinstance(node, ir.Name) for node in nodes) for nodes in named)
    return ignored >= _FEWEST_IGNORED and ignored > len(options) / 2


def _mirrors_a_twin(param: ir.Param) -> bool:
    """Whether `load_sync` takes it only because `load_async` does, and is never given it."""
    function = param.scope
    if not {"sync", "async"} & set(parts(function.name)):
        return False
    job = _job_of(function.name)
    names = (word.decode() for word in function.file.words if job and job[0].encode() in word)
    if not any(name != function.name and _job_of(name) == job for name in names):
        return False
    calls = callers(function)
    return bool(calls) and not any(passed(call, param) for call in calls)


def _job_of(function: str) -> list[str]:
    return [part for part in parts(function) if part not in ("sync", "async")]


def _is_never_called(function: Scope) -> bool:
    """Tell a forgotten helper in an inner module from a function offered to the project's users."""
    if function.owner or function.decorators or not function.name:
        return False
    is_unnamed = function.project.count(search_word(function.name)) == 1
    return is_unnamed and not is_an_entry(function.file) and bool(_users_of(function.file))


def _is_superseded(declared: Declaration) -> bool:
    """Tell a constant `MAX_OPEN_FILES` where the code next to it goes by `config.max_files`."""
    node, words = declared.node, parts(ir.name_of(declared.node))
    is_fixed = declared.access == "variable" and declared.confidence is not Confidence.HIGH
    if not is_fixed or node.scope.kind is not ScopeKind.MODULE or len(words) != 3:
        return False
    if words[1] not in known("qualifiers"):
        return False
    forms = (f"{words[0]}_{words[2]}", words[0] + words[2].title())
    return any(
        _folder_of(file.path) == _folder_of(node.file.path)
        for form in forms
        for file in node.project.containing(form.encode(), family(node.file), _FROM_SETTINGS)
    )


@memo
def _is_abandoned(file: SourceFile) -> bool:
    """A module of settings that nothing imports is no leftover: that is the fault itself."""
    if is_an_entry(file):
        return False
    users = _users_of(file)
    if not users and not known("deploy_folders").isdisjoint(file.path.split("/")[:-1]):
        return True
    if not users:
        return not is_settings_module(file) and is_unwired(file)
    if all(user.kind in DATA for user in users) and is_settings_module(file):
        return True  # a container's description hands it to another program
    return len(users) <= _MOST_USERS and all(map(is_unwired, users))


@memo
def _users_of(file: SourceFile) -> list[SourceFile]:
    """Return the other files that name a module, in an import, a manifest or any other way."""
    stem = _stem_of(file.path)
    named = file.project.containing(word_of_module(stem), family(file) | DATA)
    is_one_word = stem.isidentifier()
    return [f for f in named if f is not file and (is_one_word or stem.encode() in f.data)]


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def _stem_of(path: str) -> str:
    return path.rpartition("/")[2].lstrip(".").partition(".")[0]
