import json
import shutil
import zipfile

import pytest

# Loads the extension as VS Code would, with a stand-in that has every name of its API.
LOAD = """
const Module = require("module");
const anything = new Proxy({}, { get: () => class {} });
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? anything : load(name, ...rest));
console.log(Object.keys(require("./extension")).join(" "));
"""


@pytest.mark.installs
def test_it_packages_with_all_that_it_imports(program, repository, run, tmp_path):
    ignore = shutil.ignore_patterns("node_modules", "*.vsix")
    source = shutil.copytree(repository / "plugins/vscode", tmp_path / "source", ignore=ignore)
    run(program("npm"), "ci", "--no-audit", "--no-fund", cwd=source)
    run("npm", "run", "package", cwd=source)
    with zipfile.ZipFile(source / "ctxlint.vsix") as package:
        package.extractall(tmp_path / "unpacked")
    assert run("node", "-e", LOAD, cwd=tmp_path / "unpacked") == "activate deactivate\n"


def test_its_version_is_ctxlints(repository, cli):
    manifest = json.loads((repository / "plugins/vscode/package.json").read_text())
    assert cli("--version").out.split() == [manifest["name"], manifest["version"]]
