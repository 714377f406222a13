# Read from crewai 1.15.30. It marks the system prompt for Claude by default.
name: crewai
packages: crewai
calls:
  - names: Agent
    does: setup
    system: role goal backstory system_template
    tools: tools
    model: llm
    step-limit: max_iter max_execution_time
    default-steps: 25
    hazards:
      # The prompt is built once a task, and the default format is a date.
      - {kind: clock, when: date_format inject_date, time-format: date_format, minor: true}
tool-decorators: [tool]
