# semgrep installs with no rules. These two give it the smallest part of ctxlint's job, to follow a
# clock or a random value into a system prompt, so its times here are a lower bound.
rules:
  - id: clock-in-python-prompt
    languages: [python]
    severity: WARNING
    message: The system prompt holds a value that keeps changing.
    mode: taint
    pattern-sources:
      - pattern: $CLASS.now(...)
      - pattern: $CLASS.utcnow()
      - pattern: time.time()
      - pattern: time.strftime(...)
      - pattern: uuid.uuid4()
    pattern-sanitizers:
      - pattern: $MOMENT.date()
    pattern-sinks:
      - pattern: '{..., "role": "system", ...}'
      - patterns:
          - pattern-either:
              - pattern: $TARGET = $TEXT
              - pattern: $FUNCTION(..., $TARGET=$TEXT, ...)
          - metavariable-regex: { metavariable: $TARGET, regex: "(?i).*(system|instructions)" }
          - focus-metavariable: $TEXT

  - id: clock-in-script-prompt
    languages: [javascript, typescript]
    severity: WARNING
    message: The system prompt holds a value that keeps changing.
    mode: taint
    pattern-sources:
      - pattern: new Date()
      - pattern: Date.now()
      - pattern: Math.random()
      - pattern: $CRYPTO.randomUUID()
    pattern-sanitizers:
      - pattern: $MOMENT.toDateString()
    pattern-sinks:
      - pattern: '({ ..., role: "system", ... })'
      - patterns:
          - pattern-either:
              - pattern: $TARGET = $TEXT
              - pattern: "({ ..., $TARGET: $TEXT, ... })"
          - metavariable-regex: { metavariable: $TARGET, regex: "(?i).*(system|instructions)" }
          - focus-metavariable: $TEXT
