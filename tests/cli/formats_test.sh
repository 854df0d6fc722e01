#!/bin/bash
# What each release stored still opens whole. A folder of tests/formats is never edited; a change of
# any format adds one, as tests/formats/README.md says.
set -euo pipefail
takt=$(readlink -f "$1")
formats=$(readlink -f "$(dirname "$0")/../formats")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
set -x

for release in "$formats"/*/; do
  cp -r "$release" "$scratch/copy"
  cd "$scratch/copy"
  "$takt" run program.takt --seed 1 --output-dir out >/dev/null
  cmp out/y.npy y.npy
  # Later releases add columns after a release's own.
  columns=$(head -1 results.csv | tr , '\n' | wc -l)
  "$takt" results results.db --csv | tr -d '\r' | cut -d, -f"1-$columns" | diff - <(tr -d '\r' <results.csv)
  "$takt" report results.db -o report.html
  "$takt" emit --db results.db --point best --network network.yaml -o project
  "$takt" config show --config config.yaml | grep -q 'input_memory: 1024'
  name=$(sed -n 's/^name: //p' layer/layer.yaml)
  echo "{inputs: {x: [1, 9]}, layers: [custom: {name: own, layer: $name}]}" >own.yaml
  "$takt" run own.yaml --config config.yaml --seed 1 | grep -Eq '^own +(custom|vector) '
  if [[ -f workload.yaml ]]; then
    "$takt" run --workload workload.yaml --config config.yaml >run.txt
    grep -Eq '^digits +3 ' run.txt
    grep -q '^own ' run.txt
    grep -q ' at 30 ' run.txt
    grep -q "3,001 LUTs" run.txt
    "$takt" config show --config config.yaml >config.txt
    grep -q 'bandwidth_gbps: 17.5' config.txt
    grep -Eq 'integer_mac_pj"?: ?1.25' config.txt
  fi
  cd "$scratch"
  rm -r copy
done
