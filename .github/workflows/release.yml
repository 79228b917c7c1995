# Builds the release files on each system, and keeps them with the run. It publishes nothing.
name: Release files

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A wheel and a binary need the C library that they were built with, so Linux is an old one.
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust and just
        run: |
          rustup toolchain install 1.95 --profile minimal --target wasm32-unknown-unknown
          rustup default 1.95
          cargo install --locked --debug just
      - run: just release
      - uses: actions/upload-artifact@v4
        with:
          name: conjugate-${{ matrix.system }}
          path: dist
          if-no-files-found: error
