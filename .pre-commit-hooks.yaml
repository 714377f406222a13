- id: ctxlint
  name: ctxlint
  description: Find what wastes an agent's context or breaks its prompt cache.
  entry: ctxlint check --force-exclude
  language: python
  # The config can make a prompt of any file. ctxlint passes over those that it does not read.
  types: [text]
  # Each parallel batch would analyse the whole project, and repeat a fault that spans two batches.
  require_serial: true
  minimum_pre_commit_version: "3.2.0"
