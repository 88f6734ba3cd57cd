name: judge
description: Judge every solution and check every problem, confined, and upload the reports.

inputs:
  command:
    description: verify, or run to skip the checks on the problems themselves.
    default: verify
  root:
    description: The workspace, relative to the checkout.
    default: .
  changed:
    description: A git ref. Only what has changed since is judged. Needs fetch-depth 0.
    default: ""
  shard:
    description: I/N, to judge one part of N.
    default: ""
  args:
    description: Further arguments, separated by blanks.
    default: ""
  artifact:
    description: The name of the uploaded reports. Each job of a matrix needs its own.
    default: judge-reports

outputs:
  reports:
    description: The folder that holds report.json, report.xml, report.csv and report.html.
    value: ${{ steps.judge.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Install the judge
      shell: bash
      run: |
        # `judge init` puts a wheel beside this file; the judge's own repository is the source.
        shopt -s nullglob
        sources=("$GITHUB_ACTION_PATH"/*.whl "$GITHUB_ACTION_PATH")
        python3 -m venv "$RUNNER_TEMP/judge-venv"
        "$RUNNER_TEMP/judge-venv/bin/pip" install --quiet "${sources[0]}"

    - name: Cache builds and generated cases
      uses: actions/cache@v4
      with:
        path: |
          ${{ runner.temp }}/judge-cache
          ${{ inputs.root == '.' && 'problems' || format('{0}/problems', inputs.root) }}/*/generated
        key: judge-${{ runner.os }}-${{ inputs.shard }}-${{ github.sha }}
        restore-keys: judge-${{ runner.os }}-${{ inputs.shard }}-

    - name: Judge
      id: judge
      shell: bash
      env:
        JUDGE_COMMAND: ${{ inputs.command }}
        JUDGE_ROOT: ${{ inputs.root }}
        JUDGE_CHANGED: ${{ inputs.changed }}
        JUDGE_SHARD: ${{ inputs.shard }}
        JUDGE_ARGS: ${{ inputs.args }}
      run: |
        reports="$RUNNER_TEMP/judge-reports"
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        read -r -a words <<< "${JUDGE_ARGS//$'\n'/ }"
        [ -z "$JUDGE_CHANGED" ] || words+=(--changed "$JUDGE_CHANGED")
        [ -z "$JUDGE_SHARD" ] || words+=(--shard "$JUDGE_SHARD")
        export JUDGE_CACHE_DIR="$RUNNER_TEMP/judge-cache"
        # With exec, cancelling the job signals the judge itself.
        exec "$RUNNER_TEMP/judge-venv/bin/judge" "$JUDGE_COMMAND" "${words[@]}" \
          --root "$JUDGE_ROOT" --sandbox strict \
          --json "$reports/report.json" --junit "$reports/report.xml" \
          --csv "$reports/report.csv" --html "$reports/report.html"

    - name: Upload the reports
      if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/judge-reports
        if-no-files-found: ignore
