name: ctxlint
description: Find what wastes an agent's context or breaks its prompt cache, and annotate the lines.

inputs:
  paths:
    description: Files or folders to check, one on each line.
    default: .
  args:
    description: More options for `ctxlint check`, separated by white space. Quotes are not read.
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ""
  plugins:
    description: pip requirements to install beside ctxlint, one on each line.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  python-version:
    description: The Python that runs ctxlint. Later steps keep their own.
    default: "3.13"

runs:
  using: composite
  # Inputs reach the scripts as variables. Interpolated into a script, they would be run as code.
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install ctxlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_PLUGINS: ${{ inputs.plugins }}
      run: |
        source=$GITHUB_ACTION_PATH/../..
        # Without -I, a `venv.py` in the checked project would run in place of Python's own.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/ctxlint"
        plugins=()
        while read -r line; do
          if [ -n "$line" ]; then plugins+=("$line"); fi
        done <<< "$INPUT_PLUGINS"
        "$RUNNER_TEMP/ctxlint/bin/pip" install --quiet --disable-pip-version-check \
          --constraint "$source/requirements.lock" -- "$source" "${plugins[@]}"

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -d '' -a options <<< "$INPUT_ARGS" || true
        paths=()
        while read -r line; do
          if [ -n "$line" ]; then paths+=("$line"); fi
        done <<< "$INPUT_PATHS"
        check() {
          "$RUNNER_TEMP/ctxlint/bin/ctxlint" check "${options[@]}" --format "$1" -- "${paths[@]}"
        }
        if [ -n "$INPUT_SARIF_FILE" ]; then
          # Findings fail the step below, once they are annotated.
          check sarif > "$RUNNER_TEMP/ctxlint.sarif" || [ $? -eq 1 ] || exit 2
          mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
          cp -- "$RUNNER_TEMP/ctxlint.sarif" "$INPUT_SARIF_FILE"
        fi
        check github
