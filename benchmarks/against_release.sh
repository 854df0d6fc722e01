#!/bin/bash
# usage: benchmarks/against_release.sh RESNET18_CSV
# Timing-only runs beside release 0.1, in CPU time. The topology is SCALE-Sim's Resnet18.csv. BASELINE
# names a build of that release; without it, one is made from the history, which takes minutes.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"

if [[ -z ${BASELINE:-} ]]; then
  git -C "$root" archive --prefix=release/ b384884 | tar -x -C "$scratch"
  cmake -S "$scratch/release" -B "$scratch/release/build" -G Ninja -DTAKT_TESTS=OFF >/dev/null
  ninja -C "$scratch/release/build" takt >/dev/null
  BASELINE=$scratch/release/build/takt
fi

# beside LABEL ROUNDS RUNS ARGUMENT...
# The two take turns, so that both meet the same load. Each gets the median of its rounds.
beside() {
  local programs=("$BASELINE" "$takt") times=() TIMEFORMAT='%3U %3S'
  rm -f "$scratch"/cpu[01]
  for ((round = 0; round < $2; ++round)); do
    for side in 0 1; do
      rm -f "$scratch"/sweep.db*
      { time for ((run = 0; run < $3; ++run)); do
        "${programs[side]}" "${@:4}" >/dev/null 2>"$scratch/err" || break
      done; } 2>>"$scratch/cpu$side"
      ((run == $3)) || { cat "$scratch/err" >&2 && return 1; }
    done
  done
  for side in 0 1; do
    times+=("$(awk "{print (\$1 + \$2) / $3}" "$scratch/cpu$side" | sort -g | sed -n "$(($2 / 2 + 1))p")")
  done
  printf '%-32s 0.1: %7.4f CPU s, now: %7.4f, %s times as fast\n' "$1" "${times[@]}" "$(ratio "${times[@]}")"
}

{
  cat "$root/benchmarks/sweep_space.yaml"
  echo "networks: [resnet18]"
  echo "search: {strategy: random, budget: 200}"
} >"$scratch/sweep.yaml"
beside "Start-up" 5 5 --version
beside "Resnet18.csv, 32 x 32" 9 5 run "$1" --config mma64 --set mma.size=32
beside "200 points of ResNet-18" 3 1 sweep "$scratch/sweep.yaml" --db "$scratch/sweep.db" -j 1
