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
