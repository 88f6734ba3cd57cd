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
    steps:
      # The problems, judge.yaml and the judge itself all come from the base branch.
      - uses: actions/checkout@v4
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
          taken=0
          while IFS= read -r -d '' path; do
            [[ $path =~ ^solutions/([^/]+)/([^/]+)$ && -d problems/${BASH_REMATCH[1]} ]] || continue
            # Under a new name, a file replaces no reference and inherits no expected verdict.
            # Read from git, a link is only its own text.
            mkdir -p "solutions/${BASH_REMATCH[1]}"
            git show "$HEAD_SHA:$path" > "solutions/${BASH_REMATCH[1]}/pr-${BASH_REMATCH[2]}"
            taken=1
          done < <(git diff -z --name-only --no-renames --diff-filter=AM "HEAD...$HEAD_SHA")
          [ "$taken" = 1 ] || { echo "Nothing was submitted in solutions/<id>/."; exit 1; }

      - uses: ./.github/actions/judge
        with:
          command: run
          changed: HEAD
