name: parity

on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # The ports against R's recordings, installed as a user would, with no R.
  gate:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    # The recordings are from Linux on x86-64, and the other systems have yet to be tried.
    continue-on-error: ${{ matrix.os != 'ubuntu-latest' }}
    timeout-minutes: 30
    steps:
      - name: Keep line endings, by which recordings know their scripts
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Remove the committed report, so that it cannot stand in for this run's
        run: rm -f reports/parity.md
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: pixi.lock
      # Kernels are named by their content, so those of any earlier run are safe to start from.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/rexact
          key: kernels-gate-${{ matrix.os }}-${{ github.run_id }}
          restore-keys: kernels-gate-${{ matrix.os }}-
      - name: Install the locked versions
        run: |
          python tools/locked_requirements.py pytest hypothesis > "$RUNNER_TEMP/locked.txt"
          pip install -r "$RUNNER_TEMP/locked.txt"
          pip install --no-build-isolation .
      - run: rparity run --recorded --out reports

      - name: Put the report in the job summary
        if: ${{ !cancelled() && hashFiles('reports/parity.md') != '' }}
        # A summary cannot show the figures, which are files beside the report.
        run: sed '/^!\[.*](figures\/.*\.svg)$/d' reports/parity.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: parity-report-${{ matrix.os }}
          path: |
            reports/parity.html
            reports/parity.json
            reports/junit.xml

      - uses: r-lib/actions/setup-r@v2
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        with:
          r-version: "4.5"
      - name: The harness with live R
        if: ${{ !cancelled() && runner.os == 'macOS' }}
        run: |
          Rscript -e 'install.packages(c("knitr", "randomForest"))'
          pip install -c "$RUNNER_TEMP/locked.txt" "rpy2>=3.6,<3.7"
          pytest tests/rparity/test_check.py tests/rparity/test_seeds.py tests/rparity/scripts

  # Lint and tests in the locked environment. Weekly and on request, the experiments run against live R too.
  locked:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      LIVE_R: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: ~/.cache/rexact
          key: kernels-locked-${{ github.run_id }}
          restore-keys: kernels-locked-
      - run: make lint
      - run: make test

      - name: Live R
        id: live
        if: ${{ !cancelled() && env.LIVE_R == 'true' }}
        run: rm -f reports/parity.md && make parity
      - name: Put the report in the job summary
        if: ${{ !cancelled() && steps.live.outcome != 'skipped' && hashFiles('reports/parity.md') != '' }}
        run: sed '/^!\[.*](figures\/.*\.svg)$/d' reports/parity.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.live.outcome != 'skipped' }}
        with:
          name: parity-report-live
          path: |
            reports/parity.html
            reports/parity.json
            reports/junit.xml
