# A tag such as v0.1.0 makes a draft release. Started by hand, it builds and checks the archives and publishes nothing.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  archive:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a program needs at least the C library that it was built on.
        os: [ubuntu-22.04, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # So that Windows needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: rustup default 1.95
      - run: cargo xtask dist
      - uses: browser-actions/setup-chrome@v2
        id: chrome
      - name: Do the main job with the archive, from an empty home
        run: node scripts/check-install.mjs target/dist/tabhand-[0-9]*
        env:
          TABHAND_CHROME: ${{ steps.chrome.outputs.chrome-path }}
      - name: Keep one copy of the extension
        if: runner.os != 'Linux'
        run: rm target/dist/tabhand-extension-*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: target/dist/tabhand-*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [ci, archive]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Check that the tag is the version
        run: test -f "tabhand-extension-${GITHUB_REF_NAME#v}.zip"
      - run: sha256sum tabhand-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes tabhand-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
