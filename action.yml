name: coherlint
description: Check how the prose of your docs hangs together, and annotate the lines at fault.
branding:
  icon: align-left
  color: blue

inputs:
  paths:
    description: The files and folders to lint, one on each line.
    default: .
  changed-only:
    description: In a pull request, report only on what it changed.
    default: "true"
  fail:
    description: >-
      Whether findings fail the step. If not, all are warnings. Those of the rules in `warn` never
      fail it, and a run that cannot be trusted always does.
    default: "true"
  sarif:
    description: >-
      Also upload every finding to code scanning. It needs `security-events: write`, and in a
      private repository `actions: read`.
    default: "false"
  python-version:
    description: The Python that runs coherlint, from 3.11 to 3.14. The job's own stays as it is.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    # Results are stored under their text, the model and the code, so an old cache is never wrong.
    - uses: actions/cache@v5
      with:
        path: ${{ runner.temp }}/coherlint-cache
        key: coherlint-${{ runner.os }}-${{ runner.arch }}-${{ github.sha }}
        restore-keys: coherlint-${{ runner.os }}-${{ runner.arch }}-

    - id: install
      name: Install coherlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        PIP_CACHE_DIR: ${{ runner.temp }}/coherlint-cache/pip
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/coherlint"
        scripts="$RUNNER_TEMP/coherlint/bin"
        [ -d "$scripts" ] || scripts="$RUNNER_TEMP/coherlint/Scripts"
        "$scripts/python" -I -m pip install --quiet --no-compile "$GITHUB_ACTION_PATH"
        echo "command=$scripts/coherlint" >> "$GITHUB_OUTPUT"

    - id: lint
      name: Lint
      shell: bash
      env:
        COHERLINT: ${{ steps.install.outputs.command }}
        COHERLINT_CACHE_DIR: ${{ runner.temp }}/coherlint-cache/results
        PATHS: ${{ inputs.paths }}
        CHANGED_ONLY: ${{ inputs.changed-only }}
        FAIL: ${{ inputs.fail }}
        SARIF: ${{ inputs.sarif }}
      run: |
        paths=()
        while IFS= read -r path; do
          [ -z "$path" ] || paths+=("$path")
        done <<< "${PATHS:-.}"
        options=(--format github)
        to_sarif=(--format sarif --exit-zero)
        if [ "$FAIL" != true ]; then
          # With --exit-zero alone, an error in the SARIF would fail code scanning's own check.
          options+=(--warn all)
          to_sarif+=(--warn all)
        fi
        if [ "$CHANGED_ONLY" = true ] && [ -n "${GITHUB_BASE_REF:-}" ]; then
          base="refs/remotes/origin/$GITHUB_BASE_REF"
          if ! git merge-base "$base" HEAD > /dev/null 2>&1; then
            git fetch --quiet --no-tags --depth=2147483647 origin \
              "+refs/heads/$GITHUB_BASE_REF:$base" "$(git rev-parse HEAD)"
          fi
          options+=(--diff "$base")
        fi
        status=0
        "$COHERLINT" check "${options[@]}" -- "${paths[@]}" || status=$?
        if [ "$SARIF" = true ] && [ "$status" -le 1 ]; then
          "$COHERLINT" check "${to_sarif[@]}" -- "${paths[@]}" > "$RUNNER_TEMP/coherlint.sarif"
          echo "sarif=$RUNNER_TEMP/coherlint.sarif" >> "$GITHUB_OUTPUT"
        fi
        exit "$status"

    - if: ${{ !cancelled() && steps.lint.outputs.sarif }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.lint.outputs.sarif }}
        category: coherlint
