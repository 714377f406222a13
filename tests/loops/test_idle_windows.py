import pytest

from ctxlint.api import Confidence
from ctxlint.api.testing import findings_in

BEHIND_COMPACTION = """
    class Thread:
        def recent(self, max_messages=60):
            return self.messages[-max_messages:]
    def reply(client, thread: Thread, text):
        thread.messages.append({"role": "user", "content": text})
        if len(thread.messages) > THRESHOLD:
            compact(thread)
        return client.chat.completions.create(model=MODEL, messages=thread.recent(SIZE))
"""
CALLED_FROM = """
    class Agent:
        def keep_newest(self, max_messages):
            if len(self.messages) > max_messages:
                self.messages = self.messages[-max_messages:]
        def CALLER(self):
            self.keep_newest(12)
        def chat(self, text):
            self.messages.append({"role": "user", "content": text})
            return self.client.chat.completions.create(model=self.model, messages=self.messages)
"""


def shown(text):
    found = findings_in({"agent.py": text}, "history-rewrite")
    return sum(finding.confidence is not Confidence.LOW for finding in found)


@pytest.mark.parametrize(
    ("threshold", "size", "count"),
    [("60", "", 0), ("40", "50", 0), ("thread.span", "thread.span", 0), ("200", "", 1)],
)
def test_a_window_slides_only_if_the_history_outgrows_it_before_compaction(threshold, size, count):
    assert shown(BEHIND_COMPACTION.replace("THRESHOLD", threshold).replace("SIZE", size)) == count


@pytest.mark.parametrize(
    ("caller", "count"), [("on_idle", 0), ("on_heartbeat", 0), ("after_reply", 1)]
)
def test_a_cut_that_only_a_timer_calls_for_is_rare(caller, count):
    assert shown(CALLED_FROM.replace("CALLER", caller)) == count
