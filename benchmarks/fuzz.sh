#!/bin/bash
# usage: [SECONDS_EACH=600] [SAMPLES=FOLDER] benchmarks/fuzz.sh [READER...]
# Fuzzes each reader under AddressSanitizer and UBSan. A model format's reader is named by its file
# extension. Small files of each kind in the checkout and in SAMPLES start it off; give SAMPLES for
# pictures and the binary model formats. Inputs that fail stay in build/fuzz/READER. Needs clang,
# libclang-rt-dev and a built takt.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "$0")")")
takt=${TAKT:-$root/build/takt}
work=$root/build/fuzz
samples=$(readlink -f "${SAMPLES:-$root/configs/networks}")
(($# > 0)) || set -- takt db workload sweep config board energy layer kernel labels coco picture \
  npy csv yaml cfg prototxt caffemodel tflite pb onnx

CC=clang CXX=clang++ cmake -S "$root/benchmarks/fuzz" -B "$work" -G Ninja >/dev/null
cmake --build "$work" -j "${JOBS:-$(nproc)}" >&2

mkdir -p "$work/made"
"$takt" run "$root/configs/networks/layers/crop.yaml" --seed 1 --output-dir "$work/made" >/dev/null
"$takt" compile "$root/configs/networks/layers/convolution.yaml" --seed 1 -o "$work/made/a.takt" >/dev/null

# A pattern for the paths of a reader's first inputs.
seeds_of() {
  case $1 in
    config) echo '*/processors/*.yaml' ;;
    board) echo '*/configs/boards/*' ;;
    energy) echo '*/configs/energy/*' ;;
    sweep) echo '*sweep*.yaml' ;;
    layer) echo '*/layer*/layer.yaml' ;;
    kernel) echo '*/configs/mma/*' ;;
    picture) echo '*.[jp][np]g' ;;
    yaml) echo '*/network*.yaml' ;;
    *) echo "*.$1" ;;
  esac
}

status=0
for reader; do
  mkdir -p "$work/$reader/corpus"
  cd "$work/$reader"
  most_bytes=32768
  [[ $reader != db ]] || most_bytes=131072
  find "$root"/{benchmarks,configs,tests} "$work/made" "$samples" -type f -path "$(seeds_of "$reader")" \
    -size -"$most_bytes"c -exec cp --no-preserve=mode --backup=numbered -t corpus {} +
  result=survived
  TAKT_READER=$reader /usr/bin/time -q -o time -f '%e %U %S' "$work/fuzz_readers" corpus \
    -max_total_time="${SECONDS_EACH:-600}" -max_len=$most_bytes -timeout=60 -rss_limit_mb=2048 \
    -print_final_stats=1 2>log || { result="failed (see $PWD/log)" status=1; }
  runs=$(awk '/number_of_executed_units/ {print $2}' log)
  awk -v text="$reader: $result, $runs runs" '{printf "%s in %d s, %d CPU s\n", text, $1, $2 + $3}' time
done
exit $status
