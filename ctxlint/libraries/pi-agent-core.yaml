# Read from @mariozechner/pi-agent-core 0.73.1 and @earendil-works/pi-agent-core 1.12.0. Its loop
# counts no steps, and has no option for it.
name: pi-agent-core
packages: "@mariozechner/pi-agent-core @earendil-works/pi-agent-core"
calls:
  - names: Agent
    does: setup
    hazards:
      - kind: no-step-limit
        unless: finishTurn
        help: count the `turn_end` events, and call `abort()` at about twice the p95 of good runs
        minor: true
