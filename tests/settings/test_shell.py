import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.shell import parse_shell


def commands(text):
    return {command.name: command for command in parse_shell(text).commands}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("""run "a b" 'c $d' e\\ f g"h" """, ("run", "a b", "c $d", "e f", "gh")),
        ("sleep <N>", ("sleep", "<N>")),
        ("cat <run dir>/out.log", ("cat", "<run dir>/out.log")),
        ("cat {{ run.dir }}/out.log", ("cat", "{{ run.dir }}/out.log")),
        ("sort <in >out", ("sort",)),
        ("sort <in 2>err", ("sort",)),
        ("$ make all", ("make", "all")),
        ("make >log all", ("make", "all")),
        ("echo héllo → x", ("echo", "héllo", "→", "x")),
        ("[ -f done ]", ("[", "-f", "done", "]")),
    ],
)
def test_arguments(text, words):
    script = parse_shell(text)
    assert [command.words for command in script.commands] == [words]
    assert not script.has_errors


def test_only_words_without_expansion_or_placeholder_are_literal():
    argv = commands('run a "$B" <c> x$(d)')["run"].argv
    assert [word.literal for word in argv] == [True, True, False, False, False]


def test_a_pipe_and_a_redirect_bind_tighter_than_a_list():
    found = commands("cd x && make 2>&1 | grep e | tail -5 > out")
    assert not found["cd"].piped_to
    assert not found["cd"].redirects
    assert [command.name for command in found["make"].piped_to] == ["grep", "tail"]
    assert [name for name in found if found[name].stdout_diverted] == ["tail"]
    assert found["make"].conditional


def test_a_group_hands_down_its_redirect_pipe_and_background():
    found = commands("(a; b) > log &\n{ c; } | head\nd")
    assert found["a"].stdout_diverted
    assert found["b"].background
    assert found["c"].piped_to == (found["head"],)
    assert not found["d"].background


def test_loops():
    script = parse_shell("until ready; do sleep 5; done; for i in $(seq 3); do poke; done")
    waiting, counted = script.loops
    assert (waiting.keyword, waiting.header) == ("until", "ready")
    assert [command.name for command in waiting.condition + waiting.body] == ["ready", "sleep"]
    assert [word.text for word in counted.values] == ["$(seq 3)"]
    assert [command.loop for command in script.commands] == [waiting, waiting, None, counted]


def test_variables_substitutions_and_comments():
    script = parse_shell('export A=1\nB=$(date) # now\necho "${C:-3}" $((D + 1))')
    assert [(a.name.text, a.value.text, a.exported) for a in script.assignments] == [
        ("A", "1", True),
        ("B", "$(date)", False),
    ]
    assert [read.text for read in script.reads] == ["C", "D"]
    assert [comment.text for comment in script.comments] == ["# now"]
    assert [command.captured for command in script.commands] == [True, False]


def test_here_documents():
    found = commands("cat <<EOF | tail > f\nhi $Z\nEOF\ntee <<EOF > g\nx\nEOF")
    assert found["cat"].redirects[0].target.text == "hi $Z\n"
    assert found["cat"].piped_to == (found["tail"],)
    assert found["tee"].stdout_diverted


def test_long_lists_are_read_and_deep_nesting_is_refused():
    assert len(parse_shell(" && ".join(["a"] * 3000)).commands) == 3000
    assert parse_shell("$(" * 500 + "a" + ")" * 500).has_errors


TOKENS = [*"|&;<>(){}[]'\"`$#=\\\n é", "a", "&&", "<<E", "E", "2>&1", "<x>", "$(", "if ", "then "]
TOKENS += ["fi", "while ", "for i in ", "do ", "done", "case ", "esac", "export "]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(TOKENS), max_size=25).map("".join))
def test_any_text_gives_facts_that_lie_inside_it(text):
    script = parse_shell(text)
    for command in script.commands:
        assert command.argv
        assert 0 <= command.start <= command.end <= len(text)
    for piece in script.reads + script.comments + script.substitutions:
        assert text[piece.start : piece.end] == piece.text
