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
    # Debian 12's packages supply promtool and the browser.
    container:
      image: node:26-bookworm
      options: --init
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/programs
      - run: micromamba create -y -p /tmp/actionlint -c conda-forge actionlint && /tmp/actionlint/bin/actionlint .github/workflows/*
      - run: .ci/run

  long:
    runs-on: ubuntu-24.04
    container:
      image: node:26-bookworm
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        # The upgrade starts from the last release's commit.
        with: { fetch-depth: 0 }
      - uses: ./.github/actions/programs
      - run: npm run test:long
      - name: The bus and the audit stream on the oldest nats-server that is supported
        run: CLASSGATE_SANDBOX_NATS=2.10 npx vitest run --project unit --project e2e packages/bus e2e/audit e2e/deploy/bus.test.ts e2e/deploy/services.test.ts

  kubernetes:
    runs-on: ubuntu-24.04
    container:
      image: node:26-bookworm
      options: --init
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # The oldest supported release, and the newest, which the sandbox builds with Go.
        version: [1.30.3, 1.38.0]
    env:
      CLASSGATE_SANDBOX_KUBERNETES: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/programs
      - run: npm run build
      - name: Install the control plane, which can take longer than a test may
        run: node --eval 'import("./packages/sandbox/src/mod.ts").then(({ findPrograms }) => findPrograms(["kube-apiserver", "kube-controller-manager"]))'
      - run: npx vitest run --project e2e e2e/conformance/cases.test.ts e2e/routes/routes.test.ts
      - if: matrix.version != '1.30.3'
        run: npx vitest run --project e2e e2e/conformance/native-defaults.test.ts e2e/routes/agreement.test.ts

  peers:
    runs-on: ubuntu-24.04
    container:
      image: node:26-bookworm
      # The tests make a network namespace, which Docker's default profiles forbid.
      options: --init --privileged
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/programs
      - run: apt-get install -y iproute2
      - run: npm run test:peers

  cluster:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        # The upgrade starts from the last release's commit.
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v4
        with: { node-version: 26 }
      - uses: azure/setup-helm@v4
      - run: npm run test:cluster
