name: Submissions

# Never pull_request_target: that would run a stranger's code beside this repository's secrets.
on:
  pull_request:
    paths: ["solutions/**"]

permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      # The problems, judge.yaml and the judge itself all come from the base branch.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Take only the submitted files
        env:
          HEAD_SHA: ${{ github.event.pull_request.head.sha }}
          NUMBER: ${{ github.event.pull_request.number }}
          TOKEN: ${{ github.token }}
        run: |
          credentials=$(printf 'x-access-token:%s' "$TOKEN" | base64 -w0)
          git -c "http.extraHeader=Authorization: Basic $credentials" \
            fetch --quiet origin "refs/pull/$NUMBER/head"
          git diff -z --name-only --no-renames --diff-filter=d "HEAD...$HEAD_SHA" -- solutions \
            > "$RUNNER_TEMP/submitted"
          [ -s "$RUNNER_TEMP/submitted" ] || { echo "Nothing was submitted in solutions/."; exit 1; }
          while IFS= read -r -d '' path; do
            [[ $path =~ ^solutions/([^/]+)/([^/]+)$ && -d problems/${BASH_REMATCH[1]} ]] || continue
            # Under a new name, a file replaces no reference and inherits no expected verdict.
            # Read from git, a link is only its own text.
            mkdir -p "solutions/${BASH_REMATCH[1]}"
            git show "$HEAD_SHA:$path" > "solutions/${BASH_REMATCH[1]}/pr-${BASH_REMATCH[2]}"
          done < "$RUNNER_TEMP/submitted"

      - uses: ./.github/actions/judge
        id: judge
        with:
          command: run
          changed: HEAD

      # The judge passes over a file that is no program, which must not count as a success.
      - name: Require AC of every submitted file
        env:
          REPORTS: ${{ steps.judge.outputs.reports }}
        run: |
          python3 -I - "$RUNNER_TEMP/submitted" "$REPORTS/report.json" <<'END'
          import json, os, pathlib, sys, urllib.parse
          submitted, report = (pathlib.Path(name).read_bytes() for name in sys.argv[1:])
          verdicts = {each["solution"]: each["verdict"] for each in json.loads(report)["results"]}
          failed = False
          for path in submitted.split(b"\0")[:-1]:
              folder, name = os.path.split(os.fsdecode(path))
              if verdicts.get(f"{folder}/pr-{name}") != "AC":
                  cure = "submit solutions/<id>/FILE, in a known language"
                  print(f"::error::{urllib.parse.quote(path)}: not judged AC; {cure}")
                  failed = True
          sys.exit(failed)
          END
