import pytest

from ctxlint.api import Confidence
from ctxlint.api.testing import findings_in

PACKAGE = {
    "bot/main.py": "import openai\nfrom bot.link import dial, frames, peers\n",
    "bot/link/dial.py": "",
    "bot/link/frames.py": "",
    "bot/link/peers.py": "",
}
LIMIT = "RELAY_TIMEOUT = 30\n"
HELPER = "def outline(path, max_rows=40):\n    return read(path)\n"
TWINS = """
    def find_sync(name, find_timeout=5):
        return cached(name)
    async def find_async(name, find_timeout=5):
        return await wait_for(lookup(name), find_timeout)
"""


def shown(files):
    found = findings_in(PACKAGE | files, "dead-config", {"min-confidence": "low"})
    return [f.primary.span.path for f in found if f.confidence is not Confidence.LOW]


@pytest.mark.parametrize(
    ("files", "revival"),
    [
        pytest.param(
            {"bot/link/relay.py": LIMIT},
            {"bot/link/dial.py": "from . import relay\n"},
            id="module that nothing imports",
        ),
        pytest.param(
            {"bot/link/relay.py": LIMIT},
            {"bot/main.py": "import openai\n"},
            id="module in a folder of plugins",
        ),
        pytest.param(
            {"bot/link/relay.py": LIMIT, "bot/link/tunnel.py": "from . import relay\n"},
            {"pyproject.toml": '[project.scripts]\nbot = "bot.link.tunnel:run"\n'},
            id="module that only an orphan imports",
        ),
        pytest.param(
            {"bot/link/frames.py": HELPER},
            {"bot/link/dial.py": "from .frames import outline\noutline('a')\n"},
            id="helper that nothing calls",
        ),
        pytest.param(
            {"bot/link/peers.py": TWINS + "    find_sync('a')\n"},
            {"bot/link/dial.py": "from .peers import find_sync\nfind_sync('b', 9)\n"},
            id="twin",
        ),
        pytest.param(
            {
                "bot/link/peers.py": "MAX_ACTIVE_PEERS = 8\n",
                "bot/link/dial.py": "def full(config, n):\n    return n >= config.max_peers\n",
            },
            {"bot/link/dial.py": ""},
            id="superseded constant",
        ),
        pytest.param(
            {"bot/link/peers.py": "MAX_DISPLAY_CHARS = 60\n"},
            {"bot/link/peers.py": "MAX_REPLY_CHARS = 60\n"},
            id="looks",
        ),
    ],
)
def test_a_leftover_is_shown_only_once_it_can_mislead(files, revival):
    assert shown(files) == []
    assert len(shown(files | revival)) == 1


def test_a_module_of_settings_that_nothing_imports_is_a_fault():
    assert shown({"bot/link/settings.py": LIMIT}) == ["bot/link/settings.py"]
