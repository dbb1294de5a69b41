name: Performance

on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - name: Check out the pull request, merged into its base
        uses: actions/checkout@v4
        with:
          fetch-depth: 2

      - name: Build the base
        run: |
          git checkout --quiet HEAD^1
          cargo build --release --locked
          cp target/release/swarmbench "$RUNNER_TEMP/old"
          git checkout --quiet "$GITHUB_SHA"

      - name: Build the pull request
        run: cargo build --release --locked

      - name: Compare
        run: >
          target/release/swarmbench compare --exe "$RUNNER_TEMP/old" --variant tuned --threads 1
          --fail-above 5% --format md --out "$GITHUB_STEP_SUMMARY"
