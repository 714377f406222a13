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
CASES = {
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
