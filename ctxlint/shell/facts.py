"""What a piece of shell does. Offsets are indexes into the text that was parsed."""

from msgspec import Struct


class Piece(Struct, frozen=True):
    """A comment, a substitution, or the name of a variable where it is read."""

    text: str
    start: int
    end: int


class Word(Piece, frozen=True):
    """An argument with its quotes removed. Expansions and placeholders stay as written."""

    literal: bool = True  # it holds neither


class Assignment(Struct, frozen=True):
    name: Piece
    value: Word | None
    exported: bool = False  # by `export`, or by standing ahead of a command


class Redirect(Struct, frozen=True):
    operator: str  # `>`, `>>`, `&>`, `>&`, `<`, `<<`, `<<<`...
    descriptor: int | None
    target: Word | None  # for a here-document, its body

    @property
    def diverts_stdout(self) -> bool:
        if self.operator in ("&>", "&>>"):
            return True
        if self.operator == ">&" and self.target and self.target.text.isdigit():
            return False
        return self.operator.startswith(">") and self.descriptor in (None, 1)


class Loop(Struct, eq=False):
    keyword: str  # `while`, `until`, `for` or `select`
    start: int
    end: int
    header: str  # the condition, or what follows `for`
    values: tuple[Word, ...]  # what follows `in`
    outer: "Loop | None"
    condition: "list[Command]" = []
    body: "list[Command]" = []  # at any depth


class Command(Struct, eq=False):
    """A simple command. It inherits the redirects, pipes and `&` of the groups around it."""

    argv: tuple[Word, ...]  # never empty
    start: int
    end: int
    assignments: tuple[Assignment, ...] = ()
    redirects: tuple[Redirect, ...] = ()  # outermost first
    piped_to: "tuple[Command, ...]" = ()  # the later stages that its output passes, in order
    piped_from: bool = False
    background: bool = False
    captured: bool = False  # inside `$(...)`, backticks or `<(...)`
    conditional: bool = False  # in a branch, or after `&&` or `||`
    loop: Loop | None = None  # the innermost
    function: str = ""  # the function whose body holds it

    @property
    def name(self) -> str:
        """The program, without its folder."""
        return self.argv[0].text.rpartition("/")[2]

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.argv)

    @property
    def stdout_diverted(self) -> bool:
        """Whether a redirect sends its standard output to a file."""
        return any(redirect.diverts_stdout for redirect in self.redirects)


class Pipeline(Struct, frozen=True):
    """Two or more stages joined by `|`. A stage that is a group gives all its commands."""

    commands: tuple[Command, ...]
    start: int
    end: int


class Script(Struct, eq=False):
    """Every list is in the order of the text, and includes what is nested."""

    text: str
    commands: list[Command] = []
    pipelines: list[Pipeline] = []
    loops: list[Loop] = []
    substitutions: list[Piece] = []
    assignments: list[Assignment] = []
    reads: list[Piece] = []
    comments: list[Piece] = []
    has_errors: bool = False  # some of the text is not shell, or is nested too deeply
