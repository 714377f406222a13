"""Cutting a file into pieces must never change what is found in it."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from ctxlint.api.testing import project_of
from ctxlint.code import outline
from ctxlint.code.escapes import ESCAPE, decode_escape, unescape
from ctxlint.code.meanings import library_names
from ctxlint.code.modules import mentions, module_of
from ctxlint.code.parsing import syntax_error
from ctxlint.code.values import number
from ctxlint.engine.dependencies import problems_in, reachable
from ctxlint.project.project import Answer

PYTHON_STATEMENTS = [
    'TEXT = """\ndef inside_string():\n    probe()\n"""\n',
    "QUOTES = '\"\"\"'  # and ''' in a comment\n",
    "@wrap(\n    1,\n)\ndef decorated(a,\nb):\n    return a\n",
    "class Holder:\n    size = 1\n\n    @property\n    def method(self):\n        return '''\n    def no():'''\n",  # noqa: E501
    "if FLAG:\n    x = 1\nelse:\n    x = 2\n",
]
SCRIPT_STATEMENTS = [
    "const text = `\nfunction inside() { probe() }\n${a ? `x${{ b: 1 }.b}` : '`'}`;\n",
    "const pattern = /[`'\"]/g; // it's a `tick\n",
    "/*\nfunction commented() { probe() }\n*/\n",
    "class Holder {\n  method() { return 4 / 2 / 1; }\n}\n",
    "if (flag) {\nlet x = 1;\n}\nelse {\nlet y = 2;\n}\n",
]


def file_of(name, text):
    return project_of({name: text}).get(name)


@given(st.permutations([*PYTHON_STATEMENTS, "def real():\n    probe()\n"]))
def test_python_pieces_hold_the_real_call_only(statements):
    file = file_of("a.py", "".join(statements))
    assert [node.scope.name for node in mentions(file, "probe")] == ["real"]


@given(st.permutations([*SCRIPT_STATEMENTS, "function real() {\n  probe();\n}\n"]))
def test_script_pieces_hold_the_real_call_only(statements):
    file = file_of("a.js", "".join(statements))
    assert [node.scope.name for node in mentions(file, "probe")] == ["real"]


@given(st.text("`'\"/\\{}$#@*\n adefclsx():名", max_size=60))
@example('""o""')
@example("'','名\n*/")
def test_pieces_cover_any_text_and_lower_without_error(text):
    for cut, name in ((outline.python_pieces, "a.py"), (outline.script_pieces, "a.ts")):
        pieces = cut(text.encode())
        assert b"".join(text.encode()[piece.start : piece.end] for piece in pieces) == text.encode()
        for part in module_of(file_of(name, text)).parts:
            assert all(scope.facts for scope in part.facts.scopes)


PADDING = "    work(1);\n" * 150
BODIES = [
    PADDING,
    f"{PADDING}    const sample = `\n  }}\n  fake() {{\n    probe();\n{PADDING}  }}`;\n",
    f"    /*\n  fake() {{\n    probe();\n{PADDING}  }}\n    */\n",
    f"    const inner = () => {{\n{PADDING.replace('    ', '      ') * 2}    }};\n",
]


@given(st.permutations([*BODIES, f"{PADDING}    probe();\n"]))
def test_methods_that_are_parsed_late_hold_the_real_call_only(bodies):
    methods = "".join(f"  m{number}() {{\n{body}  }}\n" for number, body in enumerate(bodies))
    file = file_of("a.ts", f"class Large {{\n{methods}}}\n")
    real = next(number for number, body in enumerate(bodies) if body.endswith("probe();\n"))
    assert [node.scope.name for node in mentions(file, "probe")] == [f"m{real}"]


def test_a_syntax_error_in_a_method_that_is_parsed_late_is_named():
    text = f"class Large {{\n  a() {{\n{PADDING * 2}    probe(1 +);\n  }}\n}}\n"
    file = file_of("a.ts", text)
    file.project.inputs = []
    assert [node.scope.name for node in mentions(file, "probe")] == ["a"]
    (problem,) = problems_in(reachable([Answer(file.project.inputs)]))
    assert "syntax error at line 303" in problem.message


def test_a_syntax_error_spares_the_other_functions():
    file = file_of("a.py", "def broken(:\n    pass\n\ndef sound():\n    probe()\n")
    assert "line 1" in syntax_error(file)
    assert [node.scope.name for node in mentions(file, "probe")] == ["sound"]


def test_a_long_generated_expression():
    file = file_of("a.js", "const total = " + " + ".join(["1"] * 5000) + ";\nuse(total);")
    assert number(mentions(file, "total")[-1]) == 5000


def test_constants_fold_across_files():
    files = {
        "limits.js": "export const MOST = parseInt(process.env.MOST || '2000') * 1_024;",
        "a.js": "import { MOST as most } from './limits.js';\nuse(most);",
    }
    assert number(mentions(project_of(files).get("a.js"), "most")[-1]) == 2_048_000


def test_library_names_see_through_aliases_and_cycles():
    files = {
        "a.py": "from b import start\nfrom subprocess import run as go\nstart()",
        "b.py": "from a import go\nstart = go",
    }
    assert library_names(mentions(project_of(files).get("a.py"), "start")[-1]) == ["subprocess.run"]


def test_typescript_that_the_grammar_rejects_is_no_syntax_error():
    text = 'export type * from "./a";\nfunction send(parts?: import("b").Part[]) {\n  probe();\n}\n'
    file = file_of("a.ts", text)
    assert not syntax_error(file)
    assert [node.scope.name for node in mentions(file, "probe")] == ["send"]


def test_types_that_the_grammar_lacks_are_no_syntax_error():
    text = 'export type * from "./a";\ninterface Paper {\n  abstract?: string;\n}\n'
    assert syntax_error(file_of("a.ts", text)) == ""
    assert "line 5" in syntax_error(file_of("a.ts", text + "const = ;\n"))


def test_a_variable_with_very_many_writes_is_followed_nearby_and_named():
    file = file_of(
        "a.py", "def f():\n" + "".join(f"    n = {i}\n    use(n)\n" for i in range(1500))
    )
    assert number(mentions(file, "use")[700].parent.args[0]) == 700
    [problem] = problems_in(reachable([Answer(file.project.inputs)]))
    assert "`n` is written more than 1,000 times" in problem.message


def test_functions_nested_too_deeply_are_named():
    file = file_of("a.js", "const f = " + "a => " * 500 + "probe();")
    assert mentions(file, "probe") == []
    [problem] = problems_in(reachable([Answer(file.project.inputs)]))
    assert "nested too deeply" in problem.message


@given(st.text('\\n"xu0\n', max_size=12))
def test_the_quick_way_to_unescape_agrees_with_the_pattern(text):
    assert unescape(text) == ESCAPE.sub(decode_escape, text)


@pytest.mark.parametrize(
    ("name", "text", "is_broken"),
    [
        ("a.ts", "type Result = import('kit').Result<unknown>;\nrun();\n", False),
        ("a.ts", "run(tools as import('node:kit').Tool[]);\n", False),
        ("a.ts", "work(1);\n" * 30 + "const key = `${name}\0${id}` + '\0';\n", False),
        ("a.tsx", "const hint = <p>build && start</p>;\n", False),
        ("a.tsx", "const hint = <p>{build &&}</p>;\n", True),
    ],
)
def test_valid_code_that_the_grammar_lacks_is_no_syntax_error(name, text, is_broken):
    assert bool(syntax_error(file_of(name, text))) is is_broken


def test_a_long_string_hides_lines_only_where_it_is_one():
    first = "def first():\n    mark = '\"\"\"'  # or '''\n"
    second = 'def second():\n    return """\ndef hidden():\n    pass\n""", """\ndef too(): ..."""\n'
    pieces = outline.python_pieces(f"{first}{second}def third(): ...\n".encode())
    assert [piece.declares for piece in pieces] == ["first", "second", "third"]


def test_an_error_that_covers_the_file_is_named_where_it_begins():
    text = "let a;\nlet b;\nfunction f() {\n if (x) {\n run(1 +);\n const s = `${a}${[`;\n"
    assert "at line 5;" in syntax_error(file_of("a.ts", text))
