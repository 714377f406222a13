# Agent hosts: which files they load and when, how long their cache lives, how to wait under them.
#
# files          role: patterns for the end of a path. `*` stays inside a folder, `**` does not.
# folders        a file below one of these belongs to the host
# lifetime       seconds that a cached prefix lives by default
# longest_wait   the longest that one call can keep the model waiting, in seconds
# longest_call   the same for a call in the foreground
# output_tokens  the most that one shell result brings into context
# import_depth   how many hops of `@path` imports are expanded in a memory file
# settings       the project's settings files, weakest first
# switches       settings that change the lifetime, strongest first. With no `seconds`, the value is
#                the lifetime. `scope` limits one to the main agent or to subagents.
# tick           how to run the waiting command; `long_tick` when it outlasts `longest_call`
hosts:
  claude-code:
    title: Claude Code
    folders: [.claude, .claude-plugin]
    files:
      memory: [CLAUDE.md, CLAUDE.local.md]
      rule: [.claude/rules/**.md]
      command: [.claude/commands/**.md]
      subagent: [.claude/agents/**.md]
    front_matter: [allowed-tools, argument-hint, disable-model-invocation]
    longest_wait: 7200
    longest_call: 600
    output_tokens: 7500
    import_depth: 4
    settings: [.claude/settings.json, .claude/settings.local.json]
    switches:
      - {key: FORCE_PROMPT_CACHING_5M, seconds: 300}
      - {key: CLAUDE_CODE_PROMPT_CACHE_TTL, scope: main}
      - {key: CLAUDE_CODE_SUBAGENT_PROMPT_CACHE_TTL, scope: subagent}
      - {key: promptCacheTtl, scope: main}
      - {key: subagentPromptCacheTtl, scope: subagent}
      - {key: ENABLE_PROMPT_CACHING_1H, seconds: 3600}
    tick: "Give that Bash call `timeout: {timeout_ms}`."
    long_tick: >-
      Give that Bash call `run_in_background: true` and `timeout: {timeout_ms}`; you are notified
      when it exits.
  codex:
    title: Codex
    folders: [.codex]
    files:
      memory: [AGENTS.override.md]
      command: [.codex/prompts/**.md]
    lifetime: 1800
    longest_wait: 300
    output_tokens: 10000
    tick: "When `exec_command` yields, send one empty `write_stdin` with `yield_time_ms: {timeout_ms}`."
  gemini-cli:
    title: Gemini CLI
    folders: [.gemini]
    files:
      memory: [GEMINI.md]
      system: [.gemini/system.md]
      command: [.gemini/commands/**.toml]
      subagent: [.gemini/agents/**.md]
    longest_wait: 300  # a command that prints nothing for this long is stopped
    output_tokens: 10000
    import_depth: 5
    tick: Keep that call in the foreground; it prints before the shell's inactivity timeout.
  cursor:
    title: Cursor
    folders: [.cursor]
    files:
      memory: [.cursorrules]
      rule: [.cursor/rules/**.md, "*.mdc"]
      command: [.cursor/commands/**.md]
      subagent: [.cursor/agents/**.md]
    tick: "Give that call `block_until_ms: {timeout_ms}`."
  copilot:
    title: Copilot
    files:
      memory: [copilot-instructions.md]
      rule: ["*.instructions.md"]
      command: ["*.prompt.md", "*.chatmode.md"]
      subagent: ["*.agent.md", .github/agents/**.md]
  opencode:
    title: opencode
    folders: [.opencode]
    files:
      command: [.opencode/command/**.md, .opencode/commands/**.md]
      subagent: [.opencode/agent/**.md, .opencode/agents/**.md]
    output_tokens: 12800
    tick: "Give that call `timeout: {timeout_ms}`."
  pi:
    title: pi
    folders: [.pi]
    files:
      system: [.pi/SYSTEM.md, APPEND_SYSTEM.md]
      command: [.pi/prompts/**.md]
    output_tokens: 12800
    tick: "Give that call `timeout: {timeout_s}`, since the shell tool has none by default."

# What several hosts read, and what a package ships for an installer to put in place.
shared:
  memory: [AGENTS.md, AGENT.md, .windsurfrules, .clinerules]
  skill: [SKILL.md, skill.md]

# A Markdown file below one of these folders is a prompt. The nearest folder gives its role.
folders:
  subagent: [agents, agent, subagents]
  command: [commands, command, slash_commands, slash-commands]
  skill: [skills, skill]
  reference: [prompts, prompt, workflows, references, reference, steps, rules, instructions,
              playbooks, runbooks, personas, steering, microagents, .clinerules]

# Written for people, wherever they stand.
not_prompts:
  names: [readme, changelog, changes, history, license, licence, contributing, code_of_conduct,
          security, notice, authors, release_notes, release-notes, releases, news, migration]
  folders: [docs, doc, documentation, website, blog, issue_template, .changeset]

# Keys of YAML, TOML and JSON whose string value is a prompt.
prompt_keys: [prompt, prompts, instruction, instructions, system, system_message, system_template,
              instance_template, backstory, persona, preamble, roledefinition, custominstructions,
              systemprompt, systemmessage]
