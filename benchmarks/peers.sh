#!/bin/bash
# Takt beside a peer that is already installed, in one run.
# Usage: benchmarks/peers.sh scalesim PYTHON SCALESIM_FOLDER
#        benchmarks/peers.sh onnxruntime PYTHON RESNET50.onnx INPUT.npy
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"
python=$2

scalesim() {
  local topology=$1/topologies/conv_nets/Resnet18.csv
  report Takt 9 "$takt" run "$topology" --config mma64 --set mma.size=32
  local own_seconds=$seconds own_megabytes=$megabytes
  # Only its Python API can switch traces off.
  report SCALE-Sim 1 env PYTHONPATH="$1" "$python" -c '
import sys
from scalesim.scale_sim import scalesim
scalesim(True, False, *sys.argv[1:4]).run_scale(sys.argv[4])' \
    "$1/configs/scale.cfg" "$topology" "$1/layouts/conv_nets/resnet18.csv" "$scratch"
  echo "SCALE-Sim takes $(ratio "$seconds" "$own_seconds") times the time" \
    "and $(ratio "$megabytes" "$own_megabytes") times the memory"
}

# onnxruntime's inference alone, beside Takt's whole process. TAKT_SIMD_LEVEL=2 holds Takt to AVX2.
onnxruntime() {
  local peer
  peer=$("$python" -c '
import sys, time, timeit, numpy, onnxruntime
options = onnxruntime.SessionOptions()
options.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(sys.argv[1], options)
feed = {session.get_inputs()[0].name: numpy.load(sys.argv[2])}
print(sorted(timeit.repeat(lambda: session.run(None, feed), timer=time.process_time, number=1, repeat=9))[4])
' "$1" "$2")
  echo "onnxruntime, fp32, one thread: $peer CPU s"
  "$takt" quantize "$1" --calibration "$2" -o "$scratch/int8.onnx" >/dev/null
  against "$peer" "$1" zcu102_single "$2"
  against "$peer" "$scratch/int8.onnx" zcu102_int8 "$2"
}

# against SECONDS MODEL PRESET INPUT
against() {
  report "$3, from the model" 3 "$takt" run "$2" --config "$3" --input "$4"
  echo "  $(ratio "$seconds" "$1") times onnxruntime's"
  "$takt" compile "$2" --config "$3" -o "$scratch/program" >/dev/null
  report "$3, from its program" 3 "$takt" run "$scratch/program" --config "$3" --input "$4"
  echo "  $(ratio "$seconds" "$1") times onnxruntime's"
}

case $1 in
  scalesim) scalesim "$3" ;;
  onnxruntime) onnxruntime "$3" "$4" ;;
  *) sed -n 's/^# //; 3,4p' "$0" >&2 && exit 2 ;;
esac
