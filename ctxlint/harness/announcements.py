"""The headings by which a prompt says that what follows is the state of the moment."""

from ctxlint.code import ir
from ctxlint.code.builtins import words
from ctxlint.code.flow import Step
from ctxlint.code.identifiers import split_words
from ctxlint.code.ir import Node
from ctxlint.code.ir_questions import facts_of
from ctxlint.code.scopes import ScopeKind
from ctxlint.patterns import lazy_pattern, name_pattern

_HEADINGS = (
    r"(?:current|active|live|latest|pending|open|remaining|running) (?:\w+ ){0,2}(?:task list|tasks"
    r"|plan|to-?dos?|state|status|progress|snapshot|step|turn|iteration|errors|diagnostics"
    r"|files|tabs?|page|url|screen|selection|variables|document|board|cart|inventory|notes"
    r"|(?:browser|page|editor|screen|kernel|game) context|reminders|jobs)",
    r"(?<!\w )(?:to-?do(?:s| list)|task list)(?=\W*$)",
    # Git is known by its command.
    r"recent(?:ly)? (?!commit|git|year|quarter|month|week|(?:or|and|to|in|as)\b)\w+",
    r"(?:relevant|retrieved|recalled|related) (?:\w+ )?(?:memor|context|knowledge|doc|passage|code"
    r"|snippet|file|fact|experience|information|note|lesson)\w*",
    r"files (?:\w+ ){0,3}(?:modified|changed|edited|read|written|touched|created)",
    r"terminal (?:output|snapshot)|unsaved \w+",
    r"(?:modified|changed|edited|touched) files",
    r"(?:workspace|project|directory|file|repo\w*)"
    r" (?:files|tree|structure|snapshot|listing|contents|map)",
    r"(?:previous|last) (?:attempt|error|action|tool|result)\w*",
    r"so far|scratch ?pad(?! dir)|your notebook|(?:session|working) notes"
    r"|working memory|(?:user|saved|stored|your|agent) memories",
    r"(?!(?:goal|initial|target|desired|expected|final|start\w*|end|us|home|billing|shipping)"
    r" ?state)(?:\w+ |(?-i:[A-Z][a-z]+(?=S)))state(?=\W*$)",
    r"for this (?:request|turn|query|question|message)",
    r"(?:budget|steps|turns|tokens) (?:left|remaining|used)",
)
_CHINESE_HEADINGS = (
    r"(?:当前|目前|最新)\w{0,4}(?:任务列表|计划|状态|进度|待办|文件|页面|标签页|步骤|浏览器)|最近的?(?!提交)\w{2}"
    r"|(?:相关|检索到)的?(?:记忆|上下文|知识|代码|文档)|已修改的?文件|(?:项目|目录)结构"
)
_LIVE = name_pattern(rf"(?i)\b(?:{'|'.join(_HEADINGS)})\b|{_CHINESE_HEADINGS}")
_MEMORY = name_pattern(r"(?i)\b(?:memor(?:y|ies)|facts|lessons|learnings)\b|记忆")
_OF_THE_MOMENT = words("current active live pending open recent")
TEMPLATE_SLOT = lazy_pattern(r"\{\{? ?([A-Za-z_]\w*) ?\}")
_ASIDE = lazy_pattern(r"(?:^|\()[^()]*\)")  # it may have begun in an earlier literal
_ENTRY = lazy_pattern(r"[-*• ]*(\w[\w ]{0,30})\**[:\uff1a]\**")
_STEADY_ENTRY = lazy_pattern(
    r"(?i)date|time|day|dir|path|root|work|project|model|mode|user|name|platform|os\b|id\b|目录"
)
_SHORT_TITLE = 6  # words
_LONGEST_HEADING = 160
_LONGEST_TITLE = 12  # words; a longer one ends in an explanation


def announced_slot(literal: Step) -> tuple[str, Step] | None:
    """Return the words of a heading that announces live state, and the value that follows them."""
    node, text = literal.node, ir.text_of(literal.node) or ""
    if "{" in text:
        for slot in TEMPLATE_SLOT.finditer(text):
            heading = _heading(text[max(slot.start() - 2 * _LONGEST_HEADING, 0) : slot.start()])
            if heading and (filled := _filling(literal, slot[1])):
                return heading, filled
    if node.scope.kind is not ScopeKind.FUNCTION or not (heading := _heading(text)):
        return None
    if value := _value_after(node):
        return heading, Step(value, (), literal.frame, previous=literal.previous)
    # A heading that is a line of its own, to which further lines are added.
    is_line = "\n" not in text.strip() and not isinstance(
        node.parent, (ir.Exit, ir.Choice, ir.Concat)
    )
    is_open = is_line and not (_is_a_whole_text(node.parent) or text.endswith((".", "。")))
    return (heading, literal) if is_open and _is_title(text.strip()) else None


def _is_a_whole_text(lines: ir.Node | None) -> bool:
    """Tell fixed lines that are joined where they are written."""
    if not isinstance(lines, ir.Items) or ir.name_of(lines.parent) != "join":
        return False
    return all(isinstance(line, ir.Const) for line in lines.items)


def only_names_memory(heading: str, function: str) -> bool:
    """Such a part changes only if something writes to the memory, as do its recent entries."""
    is_of_entries = heading.lower().startswith("recent") and "memory" in split_words(function)
    return is_of_entries or not _LIVE.search(heading)


def announces(function: str) -> bool:
    """Tell a name such as `read_active_plan`, which says what a heading would."""
    said = split_words(function)
    return not _OF_THE_MOMENT.isdisjoint(said) and bool(_LIVE.search(" ".join(said)))


def _heading(text: str) -> str:
    """Return what the last line announces, or the title above it if it only labels an entry."""
    above, _, line = text[-2 * _LONGEST_HEADING :].rstrip(" \n`-\"'").rpartition("\n")
    if found := _announced(line.strip(), text.endswith("\n")):
        return found
    if not (entry := _ENTRY.fullmatch(line)) or _STEADY_ENTRY.search(entry[1]):
        return ""
    title = above.rstrip(" \n-=═─").rpartition("\n")[2].strip()
    is_short = title.count(" ") < _SHORT_TITLE and _LIVE.search(title.replace("_", " "))
    return _announced(title, ends_line=False) if is_short else ""


def _announced(line: str, ends_line: bool) -> str:
    said = line.replace("_", " ")
    if _is_title(line):
        if said.count(" ") > _LONGEST_TITLE or said.count(")") > said.count("("):
            said = _ASIDE.sub("", said)
        found = _LIVE.search(said) or (_MEMORY.search(said) if said.count(" ") < 6 else None)
    else:
        found = _LIVE.match(said) if ends_line else None
    return found[0] if found else ""


def _is_title(line: str) -> bool:
    marked = line.startswith(("#", "[", "<", "**", "==", "--", "【", "═", "─")) or line.endswith(
        (":", "\uff1a", "(", ":**")
    )
    return (
        len(line) <= _LONGEST_HEADING and not line.startswith("</") and (marked or line.isupper())
    )


def _value_after(literal: Node) -> Node | None:
    joined = literal.parent
    later = joined.parts[joined.parts.index(literal) + 1 :] if isinstance(joined, ir.Concat) else []
    return later[0] if later and not isinstance(later[0], ir.Const) else None


def _filling(template: Step, variable: str) -> Step | None:
    """Return the value that a function on a template's way gives for one of its variables."""
    for step in template.route():
        if step.node.scope.kind is ScopeKind.FUNCTION:
            for entry in facts_of(step.node).mentions.get(variable, ()):
                if isinstance(entry, ir.Field) and not isinstance(entry.value, ir.Const):
                    return Step(entry.value, (), step.frame, previous=step.previous)
    return None
