name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # Debian's Chromium is a plain program, unlike Ubuntu's snap. The tests make a network namespace of their own.
    container:
      image: rust:1.95-bookworm
      options: --init --privileged --shm-size 2g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup component add clippy rustfmt
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  platforms:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup default 1.95 && rustup component add clippy
      - run: rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin
      - run: scripts/check-platforms

  # What differs from one system to the next: files, sockets, processes, keys, and how a browser starts the host.
  # Chrome Beta gives notice before a deprecated event or command that Tabhand relies on goes.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
        chrome: [stable]
        include:
          - { os: ubuntu-22.04, chrome: beta }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup default 1.95
      - uses: Swatinem/rust-cache@v2
      # Chrome for Testing, which loads an extension from a flag.
      - uses: browser-actions/setup-chrome@v2
        id: chrome
        with:
          chrome-version: ${{ matrix.chrome }}
      - run: echo "TABHAND_CHROME=$CHROME" >> "$GITHUB_ENV"
        env:
          CHROME: ${{ steps.chrome.outputs.chrome-path }}
      - run: cargo build --locked
      - name: Do the main job from an empty home
        run: node scripts/check-install.mjs target/debug/tabhand${{ runner.os == 'Windows' && '.exe' || '' }}
      - name: Core tests
        run: cargo test --locked --workspace --lib
      - name: What rests on deprecated parts of Chrome's protocol
        if: matrix.chrome == 'beta'
        run: scripts/test -E '(binary(engine) & test(/^(files|reading)::/)) | (binary(daemon) & test(/^launched::/))'
