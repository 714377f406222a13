import pytest

from ctxlint.api.testing import assert_marked

RULES = ["foreground-poll", "hot-poll", "wait-exceeds-ttl"]

POLLING = """
def watch(llm, messages, job):
    while True:
        status = job.status()
        messages.append({{"role": "user", "content": f"Job status: {{status}}"}})
        reply = llm.chat(messages)
        if "DONE" in reply.text:
            return reply
        time.sleep({seconds}){mark}
"""

CASES = {
    "promise.ts": """
        export async function babysit(agent: Agent) {
          for (;;) {
            const reply = await agent.run("Is the deploy finished yet?");
            if (reply.text.includes("yes")) return;
            await new Promise((resolve) => setTimeout(resolve, 15_000)); // fires: hot-poll
          }
        }
    """,
    "timer.js": """
        function watchBuild(messages) {
          const timer = setInterval(async () => { // fires: foreground-poll
            const reply = await llm.chat([...messages, report(await buildStatus())]);
            if (reply.done) clearInterval(timer);
          }, 60 * 1000);
        }
    """,
    "one_sleep.py": """
        def train(client, messages):
            client.messages.create(model=M, messages=messages)
            time.sleep(20 * 60)  # fires: wait-exceeds-ttl
            client.messages.create(model=M, messages=messages)
    """,
    "blocking.py": """
        def train(llm, messages):
            proc = launch(llm.chat(messages))
            proc.wait(timeout=7200)  # fires: wait-exceeds-ttl
            return llm.chat([*messages, result_of(proc)])
    """,
    "checks_in_code.py": """
        def watch(llm, messages, job):
            while job.status() != "done":
                time.sleep(5)
            return llm.chat(messages)
    """,
    "asks_only_on_news.py": """
        def watch(llm, messages, job):
            while job.running():
                if job.status_changed():
                    llm.chat(messages)
                time.sleep(5)
    """,
    "back_off.py": """
        def ask_job_status(llm, messages):
            while True:
                try:
                    return llm.chat(messages)
                except RateLimitError:
                    time.sleep(600)
    """,
    "paced_agent.py": """
        def run_task(llm, messages):
            for _ in range(50):
                reply = llm.chat(messages)
                if not reply.tool_calls:
                    return reply.status
                messages += run_tools(reply.tool_calls)
                time.sleep(2)
    """,
    "batch.py": """
        def label(llm, jobs):
            for job in jobs:
                llm.chat(messages=[job.status])
                time.sleep(2)
    """,
    "new_conversation_each_time.py": """
        def digest(llm):
            while True:
                messages = [{"role": "user", "content": news()}]
                publish(llm.chat(messages))
                time.sleep(900)
    """,
}


@pytest.mark.parametrize(
    ("seconds", "rule"),
    [
        (30, "hot-poll"),
        (31, "foreground-poll"),
        (180, "foreground-poll"),
        ("self.interval", "foreground-poll"),
        (240, None),
        (600, "wait-exceeds-ttl"),
        (7200, None),
    ],
)
def test_the_interval_decides_the_rule(seconds, rule):
    text = POLLING.format(seconds=seconds, mark=f"  # fires: {rule}" if rule else "")
    findings = assert_marked({"watch.py": text}, RULES)
    if rule and isinstance(seconds, int):
        assert findings[0].evidence.seconds == seconds
        assert findings[0].estimate is not None


@pytest.mark.parametrize("path", CASES)
def test_shapes(path):
    assert_marked({path: CASES[path]}, RULES)


def test_the_long_lifetime_covers_a_wait():
    files = {"watch.py": POLLING.format(seconds=2400, mark="")}
    assert_marked(files, "wait-exceeds-ttl", {"cache-ttl": 3600})
    marker = 'MARKER = {"type": "ephemeral", "ttl": "1h"}'
    assert_marked({**files, "cache.py": marker}, "wait-exceeds-ttl")


def test_an_order_to_poll_in_what_an_mcp_handler_returns():
    server = """
        async def call_tool(name, arguments):
            note = "Started. Poll get_render with this id every 60 seconds."  # fires
            return [TextContent(type="text", text=note)]
    """
    assert_marked({"server.py": server}, "foreground-poll")


def test_advice_in_a_result_that_a_thin_handler_hands_on():
    source = """
        def start_job():
            return "Job started. Use check_status() to monitor it, every 30 minutes."  # fires
        SCHEMA = {"name": "start_job", "description": "Start the job.", "parameters": {}}
        registry.register(name="start_job", schema=SCHEMA, handler=lambda args: start_job())
    """
    assert_marked({"job_tool.py": source}, "wait-exceeds-ttl")
