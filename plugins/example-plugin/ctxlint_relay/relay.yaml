name: relay
packages: relay
calls:
  - names: converse
    system: briefing
    messages: turns
