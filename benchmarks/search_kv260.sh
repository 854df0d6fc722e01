#!/bin/bash
# usage: [BUDGET=5000] [REFERENCE=100000] [SEEDS="1 2 3 4 5"] [WORKERS=N] benchmarks/search_kv260.sh [NETWORK]
# Searches 25 billion points for the fastest design that fits a KV260, once for each seed. Prints
# how much slower each result is than the best that is known: the better of the preset, one search
# of REFERENCE points (0 for none), and those searches themselves.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$(readlink -f "$0")")/measure.sh"
network=${1:-resnet18}
[[ ! -e $network ]] || network=$(readlink -f "$network")

# search BUDGET SEED: prints the fewest cycles, and describes the search on standard error.
search() {
  {
    cat "$root/benchmarks/search_space_kv260.yaml"
    echo "networks: ['$network']"
    echo "search: {strategy: nsga2, budget: $1, seed: $2}"
  } >"$scratch/search.yaml"
  rm -f "$scratch/search.db"
  measure 1 "$takt" sweep "$scratch/search.yaml" --db "$scratch/search.db" -j "${WORKERS:-$(nproc)}"
  sqlite3 "$scratch/search.db" "WITH fitting AS (SELECT * FROM results WHERE fits AND status = 'ok')
    SELECT printf('seed $2: %d cycles, and within 3%% of that at point %d; %d of $1 points run and fit; $seconds CPU s',
      min(cycles), (SELECT min(point) FROM fitting WHERE cycles <= 1.03 * (SELECT min(cycles) FROM fitting)),
      count(*)) FROM fitting" >&2
  sqlite3 "$scratch/search.db" "SELECT min(cycles) FROM results WHERE fits"
}

echo "{networks: ['$network'], base: kv260, sweep: {}}" >"$scratch/preset.yaml"
"$takt" sweep "$scratch/preset.yaml" --db "$scratch/preset.db" >/dev/null 2>&1
sqlite3 "$scratch/preset.db" "SELECT cycles FROM results WHERE fits" | tee "$scratch/known" |
  sed 's/.*/the preset: & cycles/'
for seed in ${SEEDS:-1 2 3 4 5}; do search "${BUDGET:-5000}" "$seed"; done | sort -g >"$scratch/found"
if ((${REFERENCE:=100000} > 0)); then search "$REFERENCE" 0 >>"$scratch/known"; fi
best=$(sort -g "$scratch/known" "$scratch/found" | sed -n 1p)
awk -v best="$best" '{ cycles[NR] = $1; printf "%d cycles, %+.2f%%\n", $1, 100 * ($1 / best - 1) }
  END { printf "median: %+.2f%%\n", 100 * (cycles[int((NR + 1) / 2)] / best - 1) }' "$scratch/found"
