"""Options that are plainly never applied, each beside a look-alike that is."""

import pytest

from ctxlint.api.testing import findings_in


def dead(files):
    found = findings_in({"llm.py": "import openai\n", **files}, "dead-config")
    return [finding.message.split("`")[1] for finding in found]


@pytest.mark.parametrize(
    ("use", "names"),
    [
        ("greet(flags.name);", ["--max-rounds"]),
        ("describe(flags);", ["--max-rounds"]),
        ("play(flags);", []),
        ("library.start(flags);", []),
        ("play({ ...flags });", []),
        ("const { maxRounds } = flags; library.start(maxRounds);", []),
    ],
)
def test_a_flag_that_is_parsed_by_hand(use, names):
    source = f"""
        function readFlags(argv) {{
          const found = {{}};
          while (argv.length) {{
            if (argv.shift() === "--max-rounds") {{
              found.maxRounds = Number(argv.shift());
            }}
          }}
          return found;
        }}
        function play(game) {{ return game.round < game.maxRounds; }}
        function describe(game) {{ return game.name; }}
        function main() {{
          const flags = readFlags(process.argv);
          {use}
        }}
    """
    assert dead({"cli.js": source}) == names


@pytest.mark.parametrize(("use", "names"), [("play()", ["--max-rounds"]), ("play(max_rounds)", [])])
def test_a_flag_that_is_parsed_into_a_variable(use, names):
    source = f"""
        def main(argv):
            if argv[0] == "--max-rounds":
                max_rounds = int(argv[1])
            library.{use}
    """
    assert dead({"cli.py": source}) == names


@pytest.mark.parametrize(
    ("title", "use", "names"),
    [
        ("ErrandOptions", "", ["ErrandOptions.maxErrandCost"]),
        ("ErrandParams", "", ["ErrandParams.maxErrandCost"]),
        ("ErrandResult", "", []),
        ("ErrandOptions", "stop(errand.maxErrandCost);", []),
    ],
)
def test_a_member_with_a_comment(title, use, names):
    types = f"// Types\nexport interface {title} {{\n  goal: string;\n"
    types += "  maxErrandCost?: number | null; // in cents\n}\n"
    assert dead({"types.ts": types, "run.ts": f"start(errand.goal);\n{use}"}) == names


@pytest.mark.parametrize(
    ("use", "names"),
    [("", ["Pacing.maxDailyCalls"]), ("const go = (p: PacingOptions) => library.start(p);", [])],
)
def test_a_type_of_limits_that_nothing_has(use, names):
    types = "// Types\nexport interface PacingOptions {\n  maxDailyCalls: number;\n"
    types += "  timeout: string;\n}\n"
    found = dead({"types.ts": types, "run.ts": use})
    assert [name.replace("Options", "") for name in found] == names


@pytest.mark.parametrize(
    ("rest", "names"), [("", ["PlanAgent.timeout"]), ("this.link = new Link(options);", [])]
)
def test_each_class_has_options_of_its_own(rest, names):
    planner = f"""
        export class PlanAgent {{
          constructor(options) {{
            this.timeout = options.timeout || 500;
            {rest}
          }}
        }}
    """
    link = """
        export class Link {
          constructor(options) {
            this.socket = connect(options.timeout);
          }
        }
    """
    assert dead({"planner.js": planner, "link.js": link}) == names


@pytest.mark.parametrize(
    ("given", "names"), [("{ key: 1 }", ["maxHits"]), ("config", []), ("{ ...config }", [])]
)
def test_an_option_that_no_caller_gives(given, names):
    finder = f"""
        class Finder {{
          constructor(options) {{
            this.index = open(options.maxHits);
          }}
        }}
        new Finder({given});
        greet(config.userName);
    """
    config = 'export const config = {\n  userName: "a",\n  maxHits: 4,\n};\n'
    assert dead({"config.js": config, "finder.js": finder}) == names


@pytest.mark.parametrize(
    ("other", "names"),
    [
        ('import { remember } from "./notes.js";', ["maxNotes"]),
        ('import { remember } from "./notes.js";\nremember([]);', []),
        ('import { remember as keep } from "./notes.js";\nkeep([]);', []),
        ('export * from "./notes.js";', []),
    ],
)
def test_a_function_that_is_only_imported(other, names):
    files = {
        "src/config.js": "export const config = {\n  maxNotes: 4,\n};\n",
        "src/notes.js": "// Notes\nexport function remember(\n  notes,\n) {\n"
        "  return notes.slice(0, config.maxNotes);\n}\n",
        "src/index.js": other,
    }
    assert dead(files) == names


@pytest.mark.parametrize(("use", "names"), [("", ["INPUT_LIMIT"]), ("cut(INPUT_LIMIT)", [])])
def test_a_computed_constant(use, names):
    assert dead({"sizes.py": f"ALL = 90\nSPARE = 9\nINPUT_LIMIT = ALL - SPARE\n{use}\n"}) == names


@pytest.mark.parametrize(
    ("path", "names"), [("config/app.yaml", ["max_open_jobs"]), ("app.yaml", [])]
)
def test_an_apps_file_among_the_settings(path, names):
    files = {path: "job_folder: a\nmax_open_jobs: 3\n", "run.py": 'go(data["job_folder"])\n'}
    assert dead(files) == names


@pytest.mark.parametrize(
    ("key", "names"), [("max_picked_tools", ["max_picked_tools"]), ("max_output_tokens", [])]
)
def test_a_long_key_of_defaults_that_are_looped_over(key, names):
    source = f"""
        DEFAULTS = {{
            "tone": "dry",
            "pace": "slow",
            "{key}": 5,
        }}
        speak(DEFAULTS["tone"])
        for name, value in DEFAULTS.items():
            show(name, value)
    """
    assert dead({"config.py": source}) == names


@pytest.mark.parametrize(
    ("use", "names"),
    [("fields.get(key)", ["DeskConfig.max_open_tickets"]), ("library.start(fields)", [])],
)
def test_a_long_field_of_a_class_that_is_dumped(use, names):
    source = f"""
        class DeskConfig(BaseModel):
            greeting: str = "hi"
            max_open_tickets: int = 5
        def look_up(key):
            fields = DeskConfig().model_dump()
            return {use}
    """
    assert dead({"config.py": source}) == names
