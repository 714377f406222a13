"""Cuts to a command's output that are found where they stand, and those that do no harm."""

import pytest

from ctxlint.api.testing import assert_marked

RULE = "head-only-truncation"
CLIENT = {"client.py": "import openai\n"}


def test_a_buffer_that_takes_chunks_until_it_is_full():
    text = """
    class Buffer:
        def add(self, chunk):
            remaining = self.limit - len(self.data)
            self.data.extend(chunk[:remaining])  # fires

    class BothEnds:
        def add(self, chunk):
            remaining = self.limit - len(self.data)
            self.data.extend(chunk[:remaining])
            self.tail.append(chunk)
    """
    assert_marked({"sandbox/process.py": text, **CLIENT}, RULE)


@pytest.mark.parametrize(
    ("path", "others"), [("net/download.py", CLIENT), ("sandbox/process.py", {})]
)
def test_a_buffer_that_holds_no_output_for_a_model(path, others):
    text = """
    def add(data, chunk, limit):
        remaining = limit - len(data)
        data.extend(chunk[:remaining])
    """
    assert_marked({path: text, **others}, RULE)


def test_a_prompt_that_quotes_the_start_of_a_stream():
    text = """
    export function judge(result, model) {
      const prompt = `Did it work?\\n${result.stdout.slice(0, 2000)}`;  // fires
      return model.ask(prompt);
    }
    export function report(result, prompt) {
      console.log(prompt, result.stdout.slice(0, 2000));
    }
    """
    assert_marked({"judge.ts": text, **CLIENT}, RULE)


@pytest.mark.parametrize(
    ("given", "mark"), [("queue.get()", "  # fires"), ("'git branch --list'", "")]
)
def test_a_runner_that_no_tool_is_seen_to_call(given, mark):
    text = f"""
    import subprocess

    def launch(command):
        done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=9)
        return done.stdout[:4000]{mark}

    def serve(queue):
        queue.put(launch({given}))
    """
    assert_marked({"agent/launch.py": text, **CLIENT}, RULE)


def test_a_collector_that_adds_a_notice_in_place_of_the_rest():
    text = """
    import subprocess

    @tool
    def shell(command):
        child = subprocess.Popen(command, shell=True, stdout=subprocess.PIPE)
        kept, total = [], 0
        for line in child.stdout:
            total += len(line)
            if total <= 30000:  # fires
                kept.append(line)
            else:
                kept.append("...")
        return "".join(kept)
    """
    assert_marked({"shell.py": text}, RULE)


def test_a_small_buffer_ends_the_command():
    text = """
    import { execSync } from "node:child_process";
    server.tool("shell", {}, ({ command }) => execSync(command, { maxBuffer: 50000 }));  // fires
    """
    assert_marked({"shell.ts": text}, RULE)


@pytest.mark.parametrize(("tail", "mark"), [(250_000, "  # fires"), (9000, "")])
def test_a_head_that_is_taken_of_a_tail(tail, mark):
    text = f"""
    import subprocess

    @tool
    def shell(command):
        recent = subprocess.check_output(command, shell=True)[-{tail}:]
        return recent[:12000]{mark}
    """
    assert_marked({"shell.py": text}, RULE)


@pytest.mark.parametrize(("program", "mark"), [("cat", ""), ("pytest", "  # fires")])
def test_a_tool_that_allows_only_some_programs(program, mark):
    text = f"""
    import subprocess

    ALLOWED_COMMANDS = ["ls", "{program}"]

    @tool
    def shell(command):
        if command.split()[0] not in ALLOWED_COMMANDS:
            return "refused"
        return subprocess.check_output(command, shell=True)[:4000]{mark}
    """
    assert_marked({"shell.py": text}, RULE)


def test_a_worker_that_queues_the_start_of_the_output():
    text = """
    import subprocess

    def start(command, notices):
        def work():
            done = subprocess.run(command, shell=True, capture_output=True, text=True)
            notices.put(done.stdout[:2000])  # fires
        Thread(target=work).start()
    """
    assert_marked({"harness/background.py": text, **CLIENT}, RULE)


@pytest.mark.parametrize(("cut", "mark"), [(":2000", "  # fires"), ("-2000:", "")])
def test_errors_that_are_cut_where_the_output_keeps_its_end(cut, mark):
    text = f"""
    import subprocess

    @tool
    def shell(command):
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        return done.stdout[-8000:] + done.stderr[{cut}]{mark}
    """
    assert_marked({"shell.py": text}, RULE)


@pytest.mark.parametrize(
    ("arguments", "mark"), [('"-c", job', "  # fires"), ('"fit.py", "--a", job, "--b", "--c"', "")]
)
def test_an_interpreter_whose_script_the_program_fixes(arguments, mark):
    text = f"""
    import subprocess

    @tool
    def predict(job):
        return subprocess.check_output(["python", {arguments}])[:4000]{mark}
    """
    assert_marked({"predict.py": text}, RULE)


def test_a_budget_that_is_shared_among_files():
    text = """
    def gather(paths, remaining):
        parts = []
        for path in paths:
            text = open(path).read()
            parts.append(text[:remaining])
    """
    assert_marked({"command/context.py": text, **CLIENT}, RULE)


def test_a_second_buffer_that_keeps_the_end():
    text = """
    export function watch(child) {
      let first = "", last = "";
      child.stdout.on("data", (chunk) => {
        const room = 2000 - first.length;
        first += chunk.slice(0, room);
        last = keepEnd(last + chunk);
      });
    }
    """
    assert_marked({"shell.ts": text, **CLIENT}, RULE)


def test_streams_that_are_quoted_for_a_model_and_those_that_are_not():
    text = """
    def repair(done, messages):
        messages.append({"role": "user", "content": done.stdout[:8000]})  # fires

    def repair_prompt(done):
        return f"Fix this: {done.stdout[:8000]}"  # fires

    def describe():
        done = subprocess.run(["git", "diff"], capture_output=True)
        prompt = f"Describe: {done.stdout[:8000]}"

    def ask(prompt, done):
        if done.returncode:
            detail = done.stderr[:1000]
            raise RuntimeError(detail)
    """
    assert_marked({"repair.py": text, **CLIENT}, RULE)


def test_a_result_that_repeats_its_arguments():
    text = """
    import subprocess

    @tool
    def run_command(command, args):
        done = subprocess.run([command, *args], capture_output=True)
        return {"args": args, "result": done.stdout[:4000]}  # fires
    """
    assert_marked({"shell.py": text}, RULE)


@pytest.mark.parametrize(("given", "mark"), [("", "  # fires"), (", from_end=True", "")])
def test_a_helper_whose_flag_chooses_the_end(given, mark):
    text = f"""
    import subprocess

    def shorten(text, from_end=False):
        if from_end:
            return text[-8000:]
        return text[:8000]{mark}

    @tool
    def shell(command):
        return shorten(subprocess.check_output(command, shell=True){given})
    """
    assert_marked({"shell.py": text}, RULE)


def test_a_loop_that_stops_at_a_count_of_lines():
    text = """
    import subprocess

    @tool
    def shell(command):
        lines = []
        for line in subprocess.Popen(command, shell=True, stdout=subprocess.PIPE).stdout:
            lines.append(line)
            if len(lines) >= 500:  # fires
                break
        return "".join(lines)
    """
    assert_marked({"shell.py": text}, RULE)


def test_a_temporary_script_does_not_hold_the_output():
    text = """
    import subprocess, tempfile

    @tool
    def run_python(code):
        script = tempfile.NamedTemporaryFile(suffix=".py")
        script.write(code)
        return subprocess.check_output(["python", script.name])[:8000]  # fires
    """
    assert_marked({"run.py": text}, RULE)


def test_a_head_as_long_as_the_room_that_is_left():
    text = """
    import subprocess

    @tool
    def shell(command):
        done = subprocess.run(command, shell=True, capture_output=True)
        return done.stdout[: max(0, 9000 - len(command))]  # fires
    """
    assert_marked({"shell.py": text}, RULE)


def test_a_head_beside_a_file_with_the_whole():
    text = """
    import subprocess

    @tool
    def shell(command):
        output = subprocess.check_output(command, shell=True)
        LOG.write_text(output)
        return output[:4000] + f"The rest is in {LOG}"
    """
    assert_marked({"shell.py": text}, RULE)
