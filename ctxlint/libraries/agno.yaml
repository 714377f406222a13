# Read from agno 3.1.10. It was first published as `phi`, and older releases name options otherwise.
name: agno
packages: agno phi.agent
calls:
  - names: Agent Team
    does: setup
    system: system_message instructions description additional_context
    tools: tools
    callable-every: turn
    step-limit: tool_call_limit
    hazards:
      - {kind: clock, when: add_datetime_to_context, time-format: datetime_format}
      - {kind: clock, when: add_datetime_to_instructions}
      - {kind: live-state, when: add_session_state_to_context}
      - {kind: live-state, when: add_memories_to_context, doubtful: true}
      - kind: sliding-history
        when: add_history_to_context
        window: num_history_runs num_history_messages
        help: raise `num_history_runs` from its default of 3 to 200 or more, and summarise rarely
      - {kind: no-step-limit, when: tools, unless-named: tool_call_limit, minor: true}
caching:
  switches: cache_system_prompt cache_tools system_prompt_blocks cache_control
  claude: Claude
  help: set `cache_system_prompt` and `cache_tools` on the `Claude` model
tool-decorators: [tool]
