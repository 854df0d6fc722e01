#!/bin/bash
# usage: benchmarks/corpus_cost.sh [PART_OF_A_MODEL'S_PATH]
# Compiles and simulates, timing only, each ONNX, TFLite, Caffe and TensorFlow model of the corpus
# (CORPUS, by default ../shared/corpus) on its case's processor. Prints the costliest last, and fails
# if any takes over 2 CPU s or 500 MB. The groups `large` and `huge` have limits of their own.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
takt=$(readlink -f "${TAKT:-$here/../build/takt}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "${CORPUS:-$here/../../shared/corpus}"

# Each case's model, preset, settings and input arrays. The arrays of a stream are not the model's shape.
cases() {
  sqlite3 :memory: "
    SELECT c.value ->> 'model', c.value ->> 'config',
           (SELECT group_concat(value, ' ') FROM json_each(c.value, '\$.set')),
           (SELECT group_concat(value, ' ') FROM json_each(c.value, '\$.inputs') WHERE value LIKE '%.npy')
    FROM json_each(CAST(readfile('cases.json') AS TEXT)) c
    WHERE c.value ->> 'group' NOT IN ('topology', 'large', 'huge') AND c.value ->> 'feedback' IS NULL
      AND coalesce(c.value ->> 'args', '') NOT LIKE '%--steps%'"
}

# A .npy file's shape, such as 1x3x224x224.
shape_of() {
  head -c 256 "$1" | LC_ALL=C sed -n "1{s/.*'shape': (\(.*\)).*/\1/;s/,\$//;s/, /x/g;p}"
}

cases | grep -F -- "${1:-}" | while IFS='|' read -r model config settings inputs; do
  options=(--config "$config")
  for setting in $settings; do options+=(--set "$setting"); done
  for input in $inputs; do
    shape=$(shape_of "$input")
    options+=(--input-shape "${shape:-scalar}")
  done
  /usr/bin/time -q -o "$scratch/time" -f '%U %S %M %x' "$takt" run "$model" "${options[@]}" \
    >/dev/null 2>&1 || true
  echo "$(<"$scratch/time") $model"
done | awk '{ printf "%6.2f CPU s %5d MB  %s%s\n", $1 + $2, $3 * 1024 / 1e6, $5, $4 ? "  FAILED" : "" }' |
  sort -n | awk '
    { print; over += $1 > 2 || $4 > 500 || $7 == "FAILED" }
    END { print NR " models; " over + 0 " failed or over the limits"; exit over > 0 || NR == 0 }'
