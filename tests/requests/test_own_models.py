"""A project declares its own wrappers in the form of the built-in models."""

import json

import pytest

MODEL = """
name: gateway
modules: shop.gateway
calls:
  - names: Gateway.ask
    system: preamble 0
    messages: [turns, 1]
"""
FILES = {
    "shop/__init__.py": "",
    "shop/gateway.py": "class Gateway:\n    def ask(self, preamble, turns):\n        ...\n",
    "shop/desk.py": (
        "from datetime import datetime\nfrom .gateway import Gateway\n\n"
        "def answer(gateway: Gateway, turns):\n"
        '    return gateway.ask(f"It is {datetime.now()}", turns)\n'
    ),
}
CONFIG = 'libraries = ["models/*.yaml"]\n'


def rules_found(cli):
    _, out, _ = cli("check", "--format", "json")
    return [(each["rule"], each["path"], each["line"]) for each in json.loads(out)["findings"]]


def test_a_declared_wrapper_is_a_sink(write, cli):
    write(FILES)
    assert rules_found(cli) == []
    write({"ctxlint.toml": CONFIG, "models/gateway.yaml": MODEL})
    assert rules_found(cli) == [("volatile-prefix", "shop/desk.py", 5)]


def test_a_declared_class_makes_a_system_message(write, cli):
    code = (
        "import time\ndef build(history):\n"
        '    return [Preamble(f"It is {time.time()}"), *history]\n'
    )
    write({"desk.py": code})
    assert rules_found(cli) == []
    write({"ctxlint.toml": CONFIG, "models/gateway.yaml": "system-messages: Preamble"})
    assert rules_found(cli) == [("volatile-prefix", "desk.py", 3)]


def test_with_no_module_the_name_decides(write, cli):
    model = "calls: [{names: ask, system: 0, messages: 1}]"
    write({**FILES, "ctxlint.toml": CONFIG, "models/gateway.yaml": model})
    assert rules_found(cli) == [("volatile-prefix", "shop/desk.py", 5)]


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("calls: [{names: ask, sytem: preamble}]", ["`sytem`", "calls[0]", "`system`"]),
        ("calls: [{system: preamble}]", ["needs `names` or `urls`"]),
        ("calls: [{names: 'ask('}]", ["`ask(` is not a name"]),
        ("calls: [{names: ask, tools: {a: b}}]", ["a word or a list of words", "calls[0].tools"]),
        ("calls: [{names: ask, every: hour}]", ["'hour'", "calls[0].every"]),
        ("callbacks: [{every: turn}]", ["needs `decorators` or `events`"]),
        ("result-cap: 0", ["result-cap"]),
        ("sources: {clock: 3}", ["sources"]),
    ],
)
def test_a_bad_model_is_named_with_its_fault(write, cli, model, words):
    write({"a.py": "", "ctxlint.toml": CONFIG, "models/gateway.yaml": model})
    status, _, err = cli("check")
    assert status == 2
    assert [word for word in ["gateway.yaml", *words] if word not in err] == []
