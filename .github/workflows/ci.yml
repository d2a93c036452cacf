name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: ci/test --output-junit ctest.xml
        env:
          PARALLAX_CMAKE_OPTIONS: -DPARALLAX_WARNINGS_ARE_ERRORS=ON
      - run: ci/portability
      - run: ci/lint
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: tests
          path: |
            build/ctest.xml
            build/reports/*/junit.xml
            build/reports/*/report.html

  gpu:
    # Set the variable once a runner has these labels. Pull requests never reach that machine.
    if: vars.PARALLAX_GPU_RUNNER == 'true' && github.event_name != 'pull_request'
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
      - run: ci/gpu-test --output-junit ctest.xml --label-exclude suite
      - run: ci/validate --size default --require-gpu --history "$HOME/parallax-timings.jsonl" --out build/report
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: gpu
          path: |
            build/ctest.xml
            build/report/junit.xml
            build/report/report.html
            build/report/results.json
