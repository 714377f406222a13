"""Caps that stand around a tool, and not on the route of its result."""

import pytest

from ctxlint.api.testing import assert_marked, findings_in

RULE = "unbounded-tool-result"
READER = "@tool\ndef read_file(path):\n    return open(path).read()\n"
CUTS = [("[-8000:]", False), ("", True)]


def is_shown(files):
    return any(each.confidence.name != "LOW" for each in findings_in(files, (RULE,)))


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_decorator_that_cuts(cut, fires):
    text = f"""
def guarded(function):
    def inner(*args):
        return function(*args){cut}
    return inner

@tool
@guarded
def read_file(path):
    return open(path).read()
"""
    assert is_shown({"tools.py": text}) is fires


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_result_that_cuts_itself_when_built(cut, fires):
    text = f"""
@dataclass
class ToolResult:
    output: str

    def __post_init__(self):
        self.output = self.output.strip(){cut}

@tool
def read_file(path):
    return ToolResult(output=open(path).read())
"""
    assert is_shown({"tools.py": text}) is fires


@pytest.mark.parametrize(("size", "mark"), [(100_000, ""), (10_000_000, "  # fires")])
def test_a_helper_that_refuses_a_large_file(size, mark):
    text = f"""
    import os

    def check(path):
        if os.path.getsize(path) > {size}:
            raise ValueError("too large")

    @tool
    def read_file(path):
        check(path)
        return open(path).read(){mark}
    """
    assert_marked({"tools.py": text}, RULE)


def test_a_verdict_on_size_that_is_kept_in_a_variable():
    text = """
    def fits(text):
        return len(text) < 20000

    @tool
    def read_file(path):
        text = open(path).read()
        ok = fits(text)
        if not ok:
            return "too large"
        return text
    """
    assert_marked({"tools.py": text}, RULE)


@pytest.mark.parametrize(("cut", "fires"), CUTS)
def test_a_registry_whose_helper_has_no_telling_name(cut, fires):
    registry = f"""
def fit(text):
    return text{cut}

class ToolRegistry:
    def execute(self, name, arguments):
        tool = self.known[name]
        return fit(tool.handler(**arguments))
"""
    assert is_shown({"registry.py": registry, "tools.py": READER}) is fires


@pytest.mark.parametrize("product", ["context_agent", "mcp_agent", "agent_ui"])
def test_the_name_of_the_product_says_nothing_of_a_file(product):
    loop = """
def step(self, call, messages):
    text = self.backend.perform(call)[-8000:]
    messages.append({"role": "tool", "content": text})
"""
    assert not is_shown({f"{product}/loop.py": loop, f"{product}/tools.py": READER})


def test_a_store_that_cuts_each_new_result():
    store = """
class Context:
    def add_result(self, text):
        self.messages.append({"role": "tool", "content": text[-8000:]})
"""
    assert not is_shown({"context.py": store, "tools.py": READER})


def test_a_picture_that_is_sent_as_one():
    text = """
    @tool
    def screenshot():
        return {"type": "image", "data": b64encode(page.screenshot()).decode()}
    """
    assert_marked({"tools.py": text}, RULE)
