import pytest

from ctxlint.api.testing import assert_marked

WATCHDOGS = {
    "log_age.py": """
        def watch_agent(proc, log):
            while proc.poll() is None:
                if time.time() - os.path.getmtime(log) > 600:  # fires
                    proc.kill()
                time.sleep(5)
    """,
    "last_line.py": """
        def run_tool(proc):
            last_output = time.monotonic()
            while proc.poll() is None:
                if read_some(proc):
                    last_output = time.monotonic()
                quiet = time.monotonic() - last_output
                if quiet >= IDLE_SECONDS:  # fires
                    proc.terminate()
    """,
    "timer.js": """
        function runTool(command) {
          const child = spawn(command);
          let idleTimer;
          const rearm = () => {
            clearTimeout(idleTimer);
            idleTimer = setTimeout(() => child.kill(), 120_000); // fires
          };
          child.stdout.on("data", (chunk) => { rearm(); keep(chunk); });
        }
    """,
    "cpu.py": """
        def watch_agent(proc, log):
            while proc.poll() is None:
                if time.time() - os.path.getmtime(log) > 600 and not cpu_grew(proc):
                    proc.kill()
    """,
    "warns.py": """
        def watch_agent(proc, last_output, deadline):
            if time.time() - last_output > 600:
                print("quiet")
            if time.time() > deadline:
                proc.kill()
    """,
    "stream.js": """
        function watchAgent(socket) {
          if (Date.now() - socket.lastData > 60_000) socket.terminate();
        }
    """,
    "still_working.js": """
        function sweep(agentTasks) {
          for (const task of agentTasks) {
            if (isBusy(task)) continue;
            if (Date.now() - task.lastUpdate > 180_000) task.abort();
          }
        }
    """,
}

FILLING = """
def scaffold(client, name):
    template = Path("templates/run.sh.tpl").read_text(){mark}
    prompt = f"{order}\\n{{template}}"
    reply = client.messages.create(model=M, messages=[{{"role": "user", "content": prompt}}])
    Path("run.sh").write_text(reply.content[0].text)
"""


@pytest.mark.parametrize("path", WATCHDOGS)
def test_silence_kill(path):
    assert_marked({path: WATCHDOGS[path]}, "silence-kill")


def test_a_template_sent_for_substitution_is_priced_by_its_size():
    code = FILLING.format(mark="  # fires", order="Replace the NAME placeholder with {name}.")
    files = {"scaffold.py": code, "templates/run.sh.tpl": "x" * 4000}
    (finding,) = assert_marked(files, "template-read")
    assert finding.estimate.ite == 6000


@pytest.mark.parametrize(
    "order", ["Fill in the template with a suitable plan for {name}.", "Review this for {name}."]
)
def test_writing_by_judgement_is_no_fault(order):
    assert_marked({"scaffold.py": FILLING.format(mark="", order=order)}, "template-read")


def test_template_read_in_a_script():
    code = """
        export async function scaffold(name) {
          const template = await readFile("unit.tmpl", "utf8"); // fires
          const prompt = `Substitute {{name}} with ${name} and return the file.\\n${template}`;
          const { text } = await generateText({ model, prompt });
          await writeFile("unit.service", text);
        }
    """
    assert_marked({"scaffold.js": code}, "template-read")
