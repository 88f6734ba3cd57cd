name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Lint and test
        # Root is needed to install toolchains, and to test confinement as root too.
        run: sudo env "PATH=$PATH" "RUSTUP_HOME=$HOME/.rustup" bash .ci/run

  judge:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./
