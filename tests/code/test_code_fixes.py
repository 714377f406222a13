"""Fixed programs are run, to see what they then do."""

import datetime
import json
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxlint.api.testing import fixed

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
TOOL = """
    import subprocess

    def tool(function):
        return function

    @tool
    def shell(command: str) -> str:
        done = subprocess.run(
            command,
            shell=True,  # the model writes shell
            capture_output=True,
            text=True,
        )
        output = done.stdout + done.stderr
        return {result}
    """
SERVER = """
    const {{ execSync }} = require("child_process");
    const server = {{ tool: (name, schema, handler) => (globalThis.run = handler) }};
    server.tool("shell", {{}}, ({{ command }}) => {{
      const output = execSync(command).toString();
      return {{ content: [{{ type: "text", text: {result} }}] }};
    }});
    """


def run_python(text, rule):
    names = {}
    exec(fixed({"agent.py": text}, rule)["agent.py"], names)
    return names


def run_script(text, rule, expression):
    program = fixed({"agent.js": text}, rule)["agent.js"]
    program += f"\nconsole.log(JSON.stringify({expression}))"
    return json.loads(subprocess.check_output(["node", "-e", program]))


@pytest.mark.parametrize(
    "slot", ["{now}", "{now:%H:%M}", "{now.isoformat()}", "{now.strftime('%c')}"]
)
def test_a_python_clock_becomes_a_date(slot):
    text = f"""
        from datetime import datetime

        def system_prompt():
            now = datetime.now()
            return f"Today: {slot}"
        """
    prompt = run_python(text, "volatile-prefix")["system_prompt"]()
    assert datetime.date.fromisoformat(prompt.removeprefix("Today: "))


@needs_node
@pytest.mark.parametrize("clock", ["new Date()", "new Date().toISOString()"])
def test_a_javascript_clock_becomes_a_date(clock):
    text = f"const systemPrompt = () => `Today ${{{clock}}}`;"
    assert ":" not in run_script(text, "volatile-prefix", "systemPrompt()")


def test_listings_and_sets_are_sorted(tmp_path):
    text = """
        def system_prompt(folder, tags):
            return " ".join(path.name for path in folder.iterdir()) + "|" + " ".join(set(tags))
        """
    for name in "cab":
        (tmp_path / name).touch()
    assert run_python(text, "unstable-order")["system_prompt"](tmp_path, "zyx") == "a b c|x y z"


def test_python_output_is_capped_at_its_end():
    shell = run_python(TOOL.format(result="output"), "unbounded-shell-output")["shell"]
    output = shell("seq 20000")
    assert len(output) == 16_000
    assert output.endswith("20000\n")


@needs_node
def test_javascript_output_is_capped_at_its_end():
    call = "run({ command: 'seq 20000' }).content[0].text"
    output = run_script(SERVER.format(result="output"), "unbounded-shell-output", call)
    assert len(output) == 16_000
    assert output.endswith("20000\n")


@settings(max_examples=12)
@given(limit=st.integers(300, 340), size=st.integers(280, 360))
def test_head_and_tail_keep_the_budget_and_the_end(limit, size):
    shell = run_python(TOOL.format(result=f"output[:{limit}]"), "head-only-truncation")["shell"]
    whole = "".join(chr(ord("A") + i % 26) for i in range(size))
    kept = shell(f"printf '{whole}'")
    assert len(kept) <= limit
    assert kept == whole if size <= limit else (kept[0], kept[-1]) == (whole[0], whole[-1])


@needs_node
def test_javascript_keeps_head_and_tail():
    call = "run({ command: 'seq 1000' }).content[0].text"
    whole = "".join(f"{n}\n" for n in range(1, 1001))
    text = SERVER.format(result="output.slice(0, 800)")
    assert run_script(text, "head-only-truncation", call) == whole[:400] + whole[-400:]


def test_python_gets_a_timeout_and_keeps_its_comment(monkeypatch):
    text = TOOL.format(result="output")
    assert fixed({"a.py": text}, "shell-without-timeout")["a.py"].count("# the model") == 1
    seen = {}
    done = subprocess.CompletedProcess("", 0, "", "")
    shell = run_python(text, "shell-without-timeout")["shell"]
    monkeypatch.setattr(subprocess, "run", lambda *_, **options: seen.update(options) or done)
    shell("true")
    assert seen["timeout"] == 120


@needs_node
def test_javascript_gets_a_timeout():
    spy = 'require("child_process").execSync = (_, options) => String(options.timeout);\n'
    call = "run({ command: 'true' }).content[0].text"
    text = "    " + spy + SERVER.format(result="output")
    assert run_script(text, "shell-without-timeout", call) == "120000"


def test_each_use_of_a_clock_in_the_prompt_is_fixed_and_no_other():
    text = """
        from datetime import datetime

        def system_prompt(log):
            now = datetime.now()
            log.append(now.strftime("%H:%M"))
            return now.strftime("%H:%M") if log else now.isoformat()
        """
    log = []
    assert datetime.date.fromisoformat(run_python(text, "volatile-prefix")["system_prompt"](log))
    assert ":" in log[0]


@needs_node
def test_chunks_are_capped_as_they_arrive():
    text = """
        const { spawn } = require("child_process");
        const server = { tool: (name, schema, handler) => (globalThis.run = handler) };
        server.tool("shell", {}, ({ command }) => new Promise((resolve) => {
          const child = spawn("sh", ["-c", command]);
          let text = "";
          child.stdout.on("data", (chunk) => { text += chunk; });
          child.on("close", () => resolve(text));
        }));
        run({ command: "seq 20000" }).then((text) => console.log(text.length, text.slice(-6)));
        """
    program = fixed({"agent.js": text}, "unbounded-shell-output")["agent.js"]
    assert subprocess.check_output(["node", "-e", program]).split() == [b"16000", b"20000"]


def test_a_guarded_cut_gets_a_mark_and_no_second_test():
    result = 'output[:400] + "!" if len(output) > 400 else output'
    text = TOOL.format(result=result)
    assert fixed({"a.py": text}, "head-only-truncation")["a.py"].count("len(output)") == 1
    whole = "".join(f"{n}\n" for n in range(1, 1001))
    shell = run_python(text, "head-only-truncation")["shell"]
    assert shell("seq 1000") == f"{whole[:200]} [...] {whole[-200:]}!"


DECODING = """
    import subprocess

    def readable(raw) -> str:
        try:
            return raw.decode()
        except UnicodeError:
            return raw.decode("latin-1")

    class ShellTool(Tool):
        def execute(self, command):
            raw = subprocess.check_output(command, shell=True, timeout=9)
            {}
    """


def test_the_cap_stands_outside_a_helper_that_returns_in_two_ways():
    text = fixed({"a.py": DECODING.format("return readable(raw)")}, "unbounded-shell-output")
    assert "return readable(raw)[-16000:]" in text["a.py"]


def test_no_fix_is_offered_that_would_cap_only_one_arm():
    arms = """if isinstance(raw, bytes):
                text = raw.decode()
            else:
                text = str(raw)
            return text"""
    text = DECODING.format(arms)
    assert fixed({"a.py": text}, "unbounded-shell-output")["a.py"].count("16000") == 0


def test_both_streams_of_a_runner_keep_their_ends():
    text = """
        import openai, subprocess
        def run_command(command):
            done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=9)
            out, err = done.stdout.strip()[:9000], done.stderr.strip()[:9000]
            return out + err + command[:9000]
    """
    mended = fixed({"agent/shell.py": text}, "head-only-truncation")["agent/shell.py"]
    assert mended.count("[-9000 :]") == 2
    assert "command[:9000]" in mended


@pytest.mark.parametrize(
    ("other", "changes"),
    [
        ("errors = done.stderr[:4000]", True),
        ("errors = str(); print(done.stderr[:4000])", False),
        ("errors = subprocess.run(['git', 'log'], capture_output=True).stdout[:4000]", False),
    ],
)
def test_only_the_same_commands_other_stream_keeps_its_end_too(other, changes):
    text = TOOL.format(result="done.stdout[:4000] + errors")
    text = text.replace("output = done.stdout + done.stderr", other)
    assert (other not in fixed({"agent.py": text}, "head-only-truncation")["agent.py"]) is changes
