name: parity

on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  parity:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    env:
      # Pushes and pull requests are judged against R's recordings. The other events run R itself.
      LIVE_R: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Remove the committed report, so that it cannot stand in for this run's
        run: rm -f reports/parity.md
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip

      - name: Gate without R
        if: env.LIVE_R == 'false'
        run: |
          pip install .
          rparity run --recorded --out reports
      - name: Live R
        if: env.LIVE_R != 'false'
        run: make parity

      - name: Put the report in the job summary
        if: ${{ !cancelled() && hashFiles('reports/parity.md') != '' }}
        # A summary cannot show the figures, which are files beside the report.
        run: sed '/^!\[.*](figures\/.*\.svg)$/d' reports/parity.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: parity-report
          path: |
            reports/parity.html
            reports/parity.json
            reports/junit.xml
