"""Agent loops that go round by a call, and caps that are put on a library's loop from outside."""

import pytest

from ctxlint.api.testing import assert_marked

RESCHEDULED = """
class Worker {
  async step(job) {
    const reply = await this.client.messages.create({ model, messages: job.messages, tools });
    for (const use of reply.content) {
      job.messages.push({ tool_use_id: use.id, content: await runTool(use) });
    }
    if (reply.stop_reason === "tool_use"%s) {
      %s
    }
  }
}
"""
HELPER = """
class Desk:
    def answer(self, messages):
        reply = self._with_options(messages)
        if reply.tool_calls:
            messages += self.run_tools(reply.tool_calls)
            return self.answer(messages)%s
        return reply

    def _with_options(self, messages):
        return %s
"""
STORE = """
export const useDesk = create((set, get) => ({
  advance: async () => {
    await work(get);%s
  },
}));

async function work(get) {
  const reply = await client.chat.completions.create({ model, messages: get().messages, tools });
  if (reply.toolCalls.length) {
    await runTools(reply.toolCalls);
    await %s
  }
}
"""
LIBRARY = """
import { Agent } from "@mariozechner/pi-agent-core";

export async function solve(task) {
  let steps = 0;
  const helper = new Agent({ initialState: { model, tools }%s
  %s
  await helper.prompt(task);
}
"""
CALLED_BACK = """
function talk(messages) {
  client.messages.%s async (reply) => {
    const uses = reply.content.filter((block) => block.type === "tool_use");
    if (reply.stop_reason !== "tool_use") return;
    messages.push(await runTools(uses));
    talk(messages); // fires
  });
}
"""
ANSWERED = """
async function talk(messages) {
  const reply = await client.chat.completions.create({ model, messages, tools });
  const calls = reply.choices[0].message.tool_calls;
  if (!calls) return reply;
  const more = calls.map((each) => ({ role: %s, content: look(each) }));
  return talk([...messages, ...more]);%s
}
"""
FIRES = " }); // fires"
CASES = {
    "at_once": RESCHEDULED % ("", "setImmediate(() => this.step(job)); // fires"),
    "after_a_pause": RESCHEDULED % ("", "setTimeout(() => this.step(job), 50); // fires"),
    "much_later": RESCHEDULED % ("", "setTimeout(() => this.step(job), 60000);"),
    "on_a_click": RESCHEDULED % ("", 'button.on("click", () => this.step(job));'),
    "counted": RESCHEDULED % (" && job.steps < MAX_STEPS", "setImmediate(() => this.step(job));"),
    "through_a_store": STORE % (" // fires", "get().advance();"),
    "another_object": STORE % ("", "progress.advance();"),
    "then": CALLED_BACK % "create({ model, messages, tools }).then(",
    "end_of_stream": CALLED_BACK % 'stream({ model, messages, tools }).on("finalMessage",',
    "answered_in_a_callback": ANSWERED % ('"tool"', " // fires"),
    "library": LIBRARY % (FIRES, ""),
    "library_stopped_by_hand": LIBRARY % (FIRES, 'process.on("SIGINT", () => helper.abort());'),
    "library_beside_a_timeout": LIBRARY % (FIRES, "setTimeout(() => download.abort(), 900);"),
    "library_timed": LIBRARY % (" });", "setTimeout(() => helper.abort(), 90000);"),
    "library_counted": LIBRARY
    % (" });", "helper.subscribe(() => { if (++steps > 40) helper.abort(); });"),
    "library_hooked": LIBRARY
    % (", beforeToolCall: () => { if (++steps > maxSteps) return { block: true }; } });", ""),
}


@pytest.mark.parametrize("name", CASES)
def test_script(name):
    assert_marked({"agent.ts": CASES[name]}, "unbounded-agent-loop")


@pytest.mark.parametrize(
    ("mark", "work"),
    [
        ("  # fires", "self.client.chat.completions.create(model=M, messages=messages)"),
        ("", "self.recorded.pop()"),
    ],
)
def test_request_in_a_helper_of_any_name(mark, work):
    assert_marked({"agent.py": HELPER % (mark, work)}, "unbounded-agent-loop")
