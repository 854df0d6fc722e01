#!/bin/bash
# Times `takt layer verify` on each example layer, from an empty cache, and renews its stamp. Needs jq.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
printf '%-8s %12s %10s %10s %8s\n' layer 'lane checks' synthesis processor total
for folder in configs/layers/*/; do
  layer=$(basename "$folder")
  TAKT_CACHE=$scratch/$layer build/takt layer verify "$folder" --json 2>/dev/null >"$scratch/report"
  jq -r '[.checks[] | select(.name == "synthesis" or .name == "processor") | .seconds] as [$synthesis, $processor]
    | ([.checks[].seconds] | add) as $total
    | [$total - $synthesis - $processor, $synthesis, $processor, $total] | @tsv' "$scratch/report" |
    xargs printf '%-8s %10.1f s %8.1f s %8.1f s %6.1f s\n' "$layer"
done
