# Gates each pull request against its base. Copy it unchanged to .github/workflows/ in a repository
# whose root is a crate that depends on swarmbench, or a workspace that holds one.
name: Performance

on: pull_request

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - name: Check out the pull request, merged into its base
        uses: actions/checkout@v7
        with:
          fetch-depth: 2

      - name: Build the base and the pull request
        run: |
          set -euo pipefail

          # The binaries of the packages that depend on swarmbench, or else swarmbench's own.
          binaries() {
            cargo metadata --no-deps --format-version 1 | jq -r '
              [.packages[] | select(any(.targets[]; .kind == ["bin"]))]
              | map(select(any(.dependencies[]; .name == "swarmbench" and .kind == null))) as $users
              | if $users == [] then map(select(.name == "swarmbench")) else $users end
              | .[] | .name as $package | [.targets[] | select(.kind == ["bin"])] | length as $count
              | .[] | [$package, .name, $count, .src_path] | @tsv'
          }

          # Builds the commit $1, and puts its benchmark programs in the folder $2.
          build() {
            git checkout --quiet --force "$1"
            git submodule update --quiet --init --recursive
            mkdir -p "$2"
            [ -f Cargo.toml ] || return 0
            binaries | while IFS=$'\t' read -r package binary count source; do
              # Of a package's several binaries, the benchmark is the one that makes a Bench.
              [ "$count" = 1 ] || grep -qw Bench "$source" || continue
              built=$(cargo build --release --package "$package" --bin "$binary" \
                --message-format json-render-diagnostics | jq -r '.executable // empty')
              cp "$built" "$2/$binary"
            done
          }

          merged=$(git rev-parse HEAD)
          build "$merged^1" "$RUNNER_TEMP/old"
          build "$merged" "$RUNNER_TEMP/new"

      - name: Compare every variant of every workload
        run: |
          set -euo pipefail
          shopt -s failglob
          status=0
          for new in "$RUNNER_TEMP"/new/*; do
            old="$RUNNER_TEMP/old/${new##*/}"
            if [ -f "$old" ]; then
              "$new" compare --exe "$old" --threads 1 --fail-above 5% --format md |
                tee -a "$GITHUB_STEP_SUMMARY" || status=$?
            else
              echo "::warning::The base has no program ${new##*/}, so it is verified and not timed."
              "$new" verify || status=$?
            fi
          done
          exit "$status"
