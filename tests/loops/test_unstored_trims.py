"""Trims under a threshold that gives no rest, as it is tiny or their result is thrown away."""

import pytest

from ctxlint.api.testing import assert_marked

CONVERTED = """
function shorten(messages) {
  if (estimateTokens(messages) <= MAX_TOKENS) return messages;
  return messages.slice(-20);%s
}
function wire(chat) {
  const kept = shorten(chat.messages);
  %s
  const out = [{ role: "system", content: RULES }];
  for (const each of kept) {
    out.push({ role: each.role, content: each.text });
  }
  return out;
}
"""
COPIED = """
def lighten(messages):
    if count_tokens(messages) < 90000:
        return messages
    kept = list(messages)
    while count_tokens(kept) > 40000:
        kept.pop(0)%s
    return kept

def answer(chat):
    messages = lighten(chat.messages)
    %s
    return client.chat.completions.create(model=M, messages=messages)
"""
JUST_ENOUGH = """
def lighten(messages, ceiling, floor):
    tokens = measure(messages)
    if tokens <= ceiling:
        return
    while tokens > %s:
        tokens -= measure(messages.pop(0))%s

def answer(messages):
    lighten(messages, CEILING, FLOOR)
    return client.chat.completions.create(model=M, messages=messages)
"""
MAPPED = """
function age(messages) {
  if (messages.length < %s) return messages;
  const edge = findEdge(messages);
  return messages.map((message, at) => {
    if (at >= edge || message.role !== "tool") return message;
    const blocks = message.content.map((block) => {
      return snipBlock(block);
    });
    return { ...message, content: blocks };%s
  });
}
async function answer(chat) {
  chat.messages = age(chat.messages);
  return client.messages.create({ model, messages: chat.messages });
}
"""
HELPED = """
function shorten(messages) {
  if (estimateTokens(messages) <= MAX_TOKENS) return messages;
  return messages.slice(-20); // fires
}
function obtain(messages) {
  return client.messages.create({ model, messages });
}
async function answer(chat) {
  const reply = await obtain(shorten(chat.messages));
  chat.messages.push({ role: "assistant", content: reply.content });
}
"""
RETURNED = """
def squeeze(messages):
    return [{"role": "system", "content": NOTE}] + messages[-6:]%s

def prepare(chat):
    if count_tokens(chat.messages) > 90000:
        %s squeeze(chat.messages)
"""
STAGED = """
function shorten(messages) {
  return messages.slice(-20);%s
}
async function answer(chat) {
  if (%s) {
    const stage = () => {
      chat.messages = shorten(chat.messages);
    };
    await runStages([stage]);
  }
  return client.messages.create({ model, messages: chat.messages });
}
"""
BACKWARDS = """
function fit(messages, maxTokens) {
  const kept = [];
  let used = 0;
  for (const each of [...messages].reverse()) {
    used += cost(each);
    if (used > maxTokens) break; // fires
    kept.push(each);
  }
  return kept.reverse();
}
const answer = (chat) => client.messages.create({ model, messages: fit(chat.messages, 9000) });
"""
CASES = {
    "sent_by_a_helper": {"agent.js": HELPED},
    "returned": {"agent.py": RETURNED % ("  # fires", "return")},
    "returned_and_stored": {"agent.py": RETURNED % ("", "chat.messages =")},
    "staged": {"agent.js": STAGED % (" // fires", "chat.isOpen")},
    "staged_when_full": {"agent.js": STAGED % ("", "chat.tokens > MAX_TOKENS")},
    "walked_backwards": {"agent.js": BACKWARDS},
    "converted": {"agent.js": CONVERTED % (" // fires", "")},
    "converted_and_stored": {"agent.js": CONVERTED % ("", "chat.messages = kept;")},
    "copied": {"agent.py": COPIED % ("  # fires", "")},
    "copied_and_stored": {"agent.py": COPIED % ("", "chat.messages = messages")},
    "just_enough": {"agent.py": JUST_ENOUGH % ("ceiling", "  # fires")},
    "down_to_a_floor": {"agent.py": JUST_ENOUGH % ("floor", "")},
    "past_a_few": {"agent.js": MAPPED % (3, " // fires")},
    "past_many": {"agent.js": MAPPED % (300, "")},
}


@pytest.mark.parametrize("name", CASES)
def test_case(name):
    assert_marked(CASES[name], "history-rewrite")
