name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Go stamps the version from the tags
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: .ci/release "$RUNNER_TEMP/release"
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md "$RUNNER_TEMP"/release/*
        env:
          GH_TOKEN: ${{ github.token }}
