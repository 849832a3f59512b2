# Builds and tests the downloads for a tag such as v0.2.0, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # Debian 12 gives the FFmpeg and the Wine that the downloads are tested with.
    container: rust:1.95-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: rustup target add x86_64-pc-windows-gnu
      - name: Take the glibc whose source apt still has
        run: apt-get update -qq && apt-get install -y -qq libc6-dev
      - run: make dist
      - run: make dist-test
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
