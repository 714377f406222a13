"""A module that nothing imports may be left over, or may be where the program starts."""

import pytest

from ctxlint.api.testing import findings_in

CHAT = """
{imports}
def {name}(event, context):
    system = {{"role": "system", "content": f"You help.\\nCurrent plan:\\n{{context.rows()}}"}}
    asked = {{"role": "user", "content": event}}
    return client.chat.completions.create(model="gpt-4o", messages=[system, *history, asked])
"""
BOTH = "import store\nimport login\n"


def is_shown(rule, files):
    return any(each.confidence.name != "LOW" for each in findings_in(files, (rule,)))


@pytest.mark.parametrize(
    ("imports", "name", "main", "fires"),
    [
        (BOTH, "answer", BOTH, False),
        (BOTH, "answer", "", True),
        (BOTH, "lambda_handler", BOTH, True),
        (f"import streamlit\n{BOTH}", "answer", BOTH, True),
    ],
)
def test_a_module_that_a_host_runs(imports, name, main, fires):
    files = {"chat.py": CHAT.format(imports=imports, name=name), "main.py": main}
    assert is_shown("volatile-prefix", {**files, "store.py": "", "login.py": ""}) is fires


@pytest.mark.parametrize(("imported", "fires"), [(range(3, 16), False), (range(8, 16), True)])
def test_a_few_other_leftovers_in_a_large_folder(imported, fires):
    files = {f"part{n:02}.py": "" for n in range(16)}
    files["main.py"] = "".join(f"import part{n:02}\n" for n in imported)
    files["chat.py"] = CHAT.format(imports="", name="answer")
    assert is_shown("volatile-prefix", files) is fires


@pytest.mark.parametrize(
    ("manifest", "fires"),
    [
        ('{"type": "module"}', False),
        ('{"type": "commonjs"}', True),
        ('{"type": "module", "exports": {"require": "./tools.js"}}', True),
    ],
)
def test_commonjs_that_node_refuses_to_load(manifest, fires):
    text = """"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
const fs = require("fs");
server.tool("read_file", { path: z.string() }, (args) => fs.readFileSync(args.path, "utf8"));
"""
    assert is_shown("unbounded-tool-result", {"tools.js": text, "package.json": manifest}) is fires
