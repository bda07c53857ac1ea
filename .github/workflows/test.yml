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
      - run: npm run khronos -- gl-conformance
