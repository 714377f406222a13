"""Commands that are found from the process call, and limits and cuts that only seem to help."""

import pytest

from ctxlint.api.testing import assert_marked, findings_in

TIMEOUT, UNBOUNDED, HEAD = "shell-without-timeout", "unbounded-shell-output", "head-only-truncation"
CLIENT = {"client.py": "import openai\n"}
RUNNER = """
import subprocess

def launch(command):
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    return done.stdout
"""
SCRIPT_RUNNER = """
import { exec } from "node:child_process";
import { promisify } from "node:util";
const started = promisify(exec);
export async function launch(command) {
  const { stdout } = await started(command);
  return stdout;
}
"""
KNOWN = """
@tool
def bash(command):
    return backend().send(command)[-4000:]
"""


def shown(files):
    return sorted((f.rule, f.confidence.value) for f in findings_in(files, [TIMEOUT, UNBOUNDED]))


@pytest.mark.parametrize(("path", "text"), [("go.py", RUNNER), ("go.ts", SCRIPT_RUNNER)])
def test_a_function_that_runs_any_command_is_taken_for_a_tool(path, text):
    assert shown({f"actions/{path}": text, **CLIENT}) == [
        (TIMEOUT, "medium"),
        (UNBOUNDED, "medium"),
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"actions/go.py": RUNNER},
        {"release/go.py": RUNNER, **CLIENT},
        {"cli/actions/go.py": RUNNER, **CLIENT},
        {"actions/go.py": RUNNER + "\nprint(launch('git status'))\n", **CLIENT},
        {"actions/go.py": RUNNER, "shell.py": KNOWN, **CLIENT},
    ],
)
def test_a_runner_that_serves_no_model(files):
    assert shown(files) == []


def test_a_wrapper_of_the_runner_may_cut_its_output():
    text = RUNNER + "\ndef act(command):\n    return launch(command)[-4000:]\n"
    assert shown({"actions/go.py": text, **CLIENT}) == [(TIMEOUT, "medium")]


@pytest.mark.parametrize(("limit", "mark"), [("undefined", "  // fires"), ("60000", "")])
def test_a_timer_in_a_helper_that_is_given_no_limit(limit, mark):
    text = f"""
    import {{ spawn }} from "node:child_process";
    function capture(command, options) {{
      return new Promise((resolve) => {{
        const child = spawn(command, {{ shell: true }});{mark}
        if (options.limit) setTimeout(() => child.kill(), options.limit);
        let text = "";
        child.stdout.on("data", (chunk) => (text += chunk));
        child.on("close", () => resolve(text));
      }});
    }}
    server.tool("shell", {{}}, (input) => {{
      const limit = input.timeout ? input.timeout * 1000 : {limit};
      return capture(input.command, {{ limit }});
    }});
    """
    assert_marked({"shell.ts": text}, TIMEOUT)


@pytest.mark.parametrize(("options", "mark"), [("{ cwd }", "  // fires"), ("{ limit: 9000 }", "")])
def test_options_that_are_given_only_sometimes(options, mark):
    text = f"""
    import {{ execSync }} from "node:child_process";
    function capture(command, options) {{
      return execSync(command, {{ timeout: options?.limit }});{mark}
    }}
    server.tool("sh", {{}}, ({{ command, cwd }}) => capture(command, cwd ? {options} : undefined));
    """
    assert_marked({"shell.ts": text}, TIMEOUT)


def test_a_terminal_that_is_kept_open_is_not_waited_for():
    text = """
    import subprocess

    class Terminal:
        def start(self, command):
            self.child = subprocess.Popen(command, shell=True, stdin=self.tty, stdout=self.tty)

    @tool
    def open_terminal(command):
        Terminal().start(command)
        return "opened"
    """
    assert_marked({"terminal.py": text}, TIMEOUT)


@pytest.mark.parametrize(
    ("before", "after", "mark"),
    [
        ("save_output(text)", "pass", ""),
        ("spooled = store.put(text)", "pass", ""),
        ("pass", "save_output(text)", "  # fires"),
        ("if detach: return start(command, NamedTemporaryFile())", "pass", "  # fires"),
    ],
)
def test_only_a_copy_of_the_whole_output_excuses_a_cut(before, after, mark):
    text = f"""
    import subprocess

    @tool
    def shell(command, detach):
        text = subprocess.check_output(command, shell=True)
        {before}
        text = text[:8000]{mark}
        {after}
        return text
    """
    assert_marked({"shell.py": text}, HEAD)


def test_a_file_that_is_written_and_named_excuses_a_cut():
    text = """
    import subprocess

    @tool
    def shell(command, path):
        text = subprocess.check_output(command, shell=True)
        with open(path, "w") as log:
            log.write(text)
        return f"{text[:8000]} The rest is in {path}"
    """
    assert_marked({"shell.py": text}, HEAD)


@pytest.mark.parametrize(("kept", "mark"), [(30_000, "  # fires"), (2000, "")])
def test_a_loop_that_keeps_the_start_of_a_tail(kept, mark):
    text = f"""
    import subprocess

    @tool
    def shell(command):
        return subprocess.check_output(command, shell=True)[-{kept}:]

    def answer(call, messages):
        result = execute_tool(call.name, call.arguments)
        text = result[:4000]{mark}
        messages.append({{"role": "tool", "tool_call_id": call.id, "content": text}})
    """
    assert_marked({"agent.py": text}, HEAD)


@pytest.mark.parametrize(("rest", "mark"), [("", "  // fires"), (" + output.slice(-4000)", "")])
def test_a_cut_in_the_module_of_a_shell(rest, mark):
    text = f"""
    import {{ spawn }} from "node:child_process";
    export function begin(job) {{
      watch(spawn(job.shell, job.words), shorten);
    }}
    function shorten(output) {{
      return output.slice(0, 4000){rest};{mark}
    }}
    """
    assert_marked({"src/shellJob.ts": text, **CLIENT}, HEAD)


def test_the_start_of_one_line_is_a_label():
    text = """
    import subprocess

    @tool
    def shell(command):
        return subprocess.check_output(command, shell=True).splitlines()[0][:80]
    """
    assert_marked({"shell.py": text}, HEAD)


@pytest.mark.parametrize(("then", "mark"), [("pass", ""), ("worker.join()", "  # fires")])
def test_a_job_that_a_thread_waits_for(then, mark):
    text = f"""
    import subprocess, threading

    @tool
    def submit(command):
        def work():
            subprocess.Popen(command, shell=True, stdout=log).wait(){mark}
        worker = threading.Thread(target=work)
        worker.start()
        {then}
        return "submitted"
    """
    assert_marked({"jobs.py": text}, TIMEOUT)


@pytest.mark.parametrize(("field", "found"), [("timeout", []), ("name", [(TIMEOUT, "medium")])])
def test_the_caller_of_a_guessed_tool_may_time_it(field, found):
    text = f"""
    def evaluate(code):
        exec(code, {{}})

    class Interpreter:
        def answer(self, reply):
            return guarded(self.{field})(self.work)(reply)

        def work(self, reply):
            evaluate(reply.text)
    """
    assert shown({"actions/python.py": text, **CLIENT}) == found


def test_a_kept_process_with_no_input_is_no_session():
    tool = """
        from subprocess import DEVNULL, PIPE, Popen
        from langchain_core.tools import BaseTool

        class Bash(BaseTool):
            name = "bash"
            description = "Run a command"

            def _run(self, command):
                self.begin(command)
                return self.child.communicate()[0][-2000:]

            def begin(self, command):
                self.child = Popen(command, shell=True, stdin=DEVNULL, stdout=PIPE)  # fires
    """
    assert_marked({"bash.py": tool}, "shell-without-timeout")
