import pytest

from ctxlint.api import Confidence
from ctxlint.api.testing import findings_in

AGENT = {"agent.py": "import anthropic\n"}
SCHEMA = """
    import { z } from "zod";
    export const HostSchema = z.object({
      label: z.string(),
      cooldownMs: z.number().optional(),
    });
    export const Hosts = z.array(HostSchema);
"""
LIMITS = "export const UPLOAD_MAX_COUNT = 5;\n"
DEFAULTS = 'export const DEFAULT_SETTINGS = {\n  tone: "dry",\n  maxReplyChars: 900,\n};\n'
TOOLS = "tools:\n  shell:\n    blocked_words: [rm]\n    timeout_sec: 60\n"
LOADER = 'load("configs/models.yaml")\n'
FOLDER = {"configs/tools.yaml": TOOLS, "configs/models.yaml": "name: m\n"}


def dead(files):
    found = findings_in(AGENT | files, "dead-config")
    return [each.message.split("`")[1] for each in found if each.confidence is not Confidence.LOW]


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"config/schema.ts": SCHEMA, "use.ts": "show(host.label);"}, "cooldownMs"),
        ({"run.py": "def run(job):\n    MAX_JOB_SECONDS = 90\n    job.go()\n"}, "MAX_JOB_SECONDS"),
        ({"limits.ts": LIMITS}, "UPLOAD_MAX_COUNT"),
        (
            {
                "settings.ts": DEFAULTS,
                "use.ts": "speak(settings.tone);",
                "SettingsForm.tsx": "const form = () => useState(settings.maxReplyChars);",
            },
            "maxReplyChars",
        ),
        (FOLDER | {"load.py": LOADER}, "timeout_sec"),
        ({"config.py": "SUMMARY_THRESHOLD = 20\n"}, "SUMMARY_THRESHOLD"),
        (
            {
                "box.py": """
                    class Box:
                        def run(self, name, timeout: float = None):
                            return self.tools[name]()

                    class Other:
                        def run(self):
                            pass

                    Box().run("a", timeout=3)
                """
            },
            "timeout",
        ),
    ],
)
def test_dead(files, name):
    assert dead(files) == [name]


@pytest.mark.parametrize(
    "files",
    [
        {"config/schema.ts": SCHEMA, "use.ts": "show(host.label); sleep(host.cooldownMs);"},
        {"limits.ts": LIMITS, "Panel.vue": "<script>if (n > UPLOAD_MAX_COUNT) stop()</script>"},
        FOLDER | {"load.py": LOADER + 'load_all("configs/*.yaml")\n'},
        {"docker/board/board_config.py": "ROW_LIMIT = 5000\n"},
        {"mail.ts": 'function watch(intervalMs = 500) {\n  console.log("Off");\n}\nwatch();'},
        {
            "options.ts": """
                export function getOptions(given) {
                  const {
                    maxTurns = 100,
                  } = given;
                  return { model: "m", maxTurns };
                }
                query({ options: { ...getOptions({}) } });
            """
        },
    ],
)
def test_in_use_or_another_programs(files):
    assert dead(files) == []


SETTINGS = {"config.py": "class Settings:\n    job_timeout: int = 60\n"}


@pytest.mark.parametrize(
    ("path", "text", "is_dead"),
    [
        ("ids.py", 'label = f"job_{number}"', True),
        ("lookup.py", 'value = getattr(settings, f"job_{kind}")', False),
        ("PHASE_ONE.md", "We now stop a job after {settings.job_timeout} seconds.", True),
        ("prompts/system.md", "Stop a job after {settings.job_timeout} seconds.", False),
    ],
)
def test_mentions_that_are_no_reads(path, text, is_dead):
    assert bool(dead(SETTINGS | {path: text})) == is_dead


def test_a_class_of_hooks_that_a_worker_loads():
    source = "class WorkerSettings:\n    on_start = wake\n    job_timeout = 600\n"
    assert dead({"worker.py": source}) == []


@pytest.mark.parametrize(("code", "is_dead"), [("import chatui", False), ('at(".chatui")', True)])
def test_a_hidden_folder_of_an_imported_package(code, is_dead):
    config = "[upload]\nfile_kinds = 1\nmax_size_mb = 5\n"
    files = {".chatui/config.toml": config, "app.py": f"{code}\nuse(upload.file_kinds)\n"}
    assert bool(dead(files)) == is_dead


@pytest.mark.parametrize(
    ("use", "names"),
    [
        ("speak(config.tone);", ["VoiceConfig.maxRunMinutes"]),
        ("speak(config.tone, config.maxRunMinutes);", []),
        ("library.start(config);", []),
    ],
)
def test_a_member_of_an_interface(use, names):
    types = "\nexport interface VoiceConfig {\n  tone: string;\n  maxRunMinutes?: number;\n}\n"
    assert dead({"types.ts": "// Types" + types, "use.ts": use}) == names


def test_a_value_that_a_loader_only_copies():
    source = """
        export const DEFAULTS = {
          tone: "dry",
          maxReplyChars: 900,
        };
        export function parse(raw, planner) {
          planner.maxReplyChars = raw.maxReplyChars;
          speak(planner.tone);
        }
    """
    assert dead({"config.ts": source}) == ["maxReplyChars"]
