# A nightly campaign as a matrix of shards. Each has its own seed and its own copy of the campaign; the merge
# job joins them, and keeps the result in the cache for the next night.
name: nightly

on:
  schedule:
    - cron: "17 1 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: nightly

jobs:
  start:
    runs-on: ubuntu-24.04
    outputs:
      time: ${{ steps.clock.outputs.time }}
    steps:
      - id: clock
        run: echo "time=$(date -u '+%F %T')" >> "$GITHUB_OUTPUT"

  shard:
    needs: start
    runs-on: ubuntu-24.04
    timeout-minutes: 270
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - run: sudo scripts/setup && scripts/build
      - uses: actions/cache/restore@v5
        with:
          path: campaign
          key: campaign-${{ github.run_id }}
          restore-keys: campaign-
      - name: Fuzz
        env:
          SEED: ${{ github.run_number }}${{ matrix.shard }}
        # Status 1 means a finding, which is for the merge job to report.
        run: build/gcnfuzz fuzz --dir campaign --time 4h --jobs "$(nproc)" --seed "$SEED" || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: |
            campaign/findings.db*
            campaign/corpus
          retention-days: 7

  merge:
    needs: [start, shard]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - run: sudo scripts/setup && scripts/build
      - uses: actions/cache/restore@v5
        with:
          path: campaign
          key: campaign-${{ github.run_id }}
          restore-keys: campaign-
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: shards
      - name: Merge and report
        env:
          SINCE: ${{ needs.start.outputs.time }}
        run: |
          merges=()
          for shard in shards/*; do merges+=(--merge "$shard"); done
          scripts/nightly --dir campaign --time 30m --since "$SINCE" "${merges[@]}"
      - if: always()
        run: cat campaign/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v5
        if: always()
        with:
          path: campaign
          key: campaign-${{ github.run_id }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: |
            campaign/report.html
            campaign/junit.xml
            campaign/findings.db
