# Copy to .github/workflows/plumbline.yml, in a repository with models/ and baseline/. Set the repository variable
# PLUMBLINE_URL to the git URL of plumbline. The cache carries the history from night to night.
name: Nightly verification
on:
  schedule: [{cron: "30 2 * * *"}]
  workflow_dispatch:
concurrency: plumbline
jobs:
  verify:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Build plumbline
        env: {PLUMBLINE_URL: "${{ vars.PLUMBLINE_URL }}"}
        run: |
          apt-get update && apt-get install -y git make ca-certificates
          git clone --depth 1 "$PLUMBLINE_URL" /opt/plumbline
          make -C /opt/plumbline dependencies && make -C /opt/plumbline -j "$(nproc)"
      - uses: actions/checkout@v4
      - uses: actions/cache/restore@v4
        with: {path: history, key: "plumbline-${{ github.run_id }}-${{ github.run_attempt }}", restore-keys: plumbline-}
      - name: Verify
        run: /opt/plumbline/build/plumbline verify models --baseline baseline --previous history -o night --timeout 1800
      - name: Keep the history
        if: always()
        run: mkdir -p history && cp night/summary.json history/
      - uses: actions/cache/save@v4
        if: always()
        with: {path: history, key: "plumbline-${{ github.run_id }}-${{ github.run_attempt }}"}
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: night, path: night}
