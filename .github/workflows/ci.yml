name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # Debian, whose Chromium is a plain package. The tests make network namespaces.
      image: rust:1.100-bookworm
      options: --privileged --shm-size=1g
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - uses: actions/cache@v5
        with:
          path: ~/.cache/kickback
          key: target-${{ hashFiles('Cargo.lock') }}
          restore-keys: target-
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  deny:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: EmbarkStudios/cargo-deny-action@v2
        with:
          command: check bans licenses sources
