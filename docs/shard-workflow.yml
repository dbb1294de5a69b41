name: Benchmarks

on: workflow_dispatch

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --release --locked
      - uses: actions/upload-artifact@v7
        with:
          name: program
          path: target/release/swarmbench

  shard:
    needs: build
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: program
      - name: Run the shard
        run: |
          chmod +x swarmbench
          ./swarmbench run ci --shard ${{ matrix.shard }}/${{ strategy.job-total }} --out shard-${{ matrix.shard }}.json
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Merge the shards
        run: |
          chmod +x swarmbench
          ./swarmbench report shard-*.json --out report.html
          ./swarmbench merge shard-*.json --out run.json --complete
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: report
          path: |
            run.json
            report.html
