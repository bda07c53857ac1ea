name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # Debian 12 has Mesa 22.3, whose rules are the default ones.
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      # It installs the npm packages and the system packages that it needs.
      - run: npm test
      - run: npm run test:long
      - run: npm run golden
      - run: npm run pages:playwright
      - run: npm run khronos -- gl-conformance

  # All that needs no live reference. gl has libraries for Arm, but the rules are those of llvmpipe on x86-64, so here
  # the catalogue is held to the frames that were recorded there.
  arm:
    runs-on: ubuntu-24.04-arm
    timeout-minutes: 30
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      # It installs the npm packages.
      - run: npm run golden
      - run: npm run cli -- conformance --reference recorded
      - run: node --import tsx node_modules/uvu/bin.js rasterizer '\.test\.ts$'
      - run: npm run khronos -- gl-conformance

  hashes:
    strategy:
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    container: node:20-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: npm run -s hashes > hashes.txt
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: hashes.txt

  same-bytes:
    needs: hashes
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v4
      - run: test -s ubuntu-latest/hashes.txt && diff ubuntu-latest/hashes.txt ubuntu-24.04-arm/hashes.txt
