# The tests, and the fixtures on the systems that .ci/run can only emulate or compile for.
name: platforms

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v7
        with:
          go-version-file: go.mod
      - name: Test, lint, and look for races
        run: .ci/run test lint race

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
      - name: Test letter case, drives, junctions and open files
        run: go test ./internal/disk ./tests/windows
