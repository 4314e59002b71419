# The systems that .ci/run can only compile for.
name: platforms

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  fixtures:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - name: Compare every tick of every fixture
        run: go run ./scripts/cross-check -targets host
