#!/bin/bash
# usage: benchmarks/projects.sh [PRESET...]
# Has each preset's emitted project linted by Verilator and elaborated by Yosys: by those on the PATH, and
# by the newest that we support, which micromamba installs from conda-forge unless NEW_TOOLS names their
# folder. Then it simulates the project, under register and under port control. Without arguments it
# checks every preset, and simulates three; SIMULATE=no leaves that out.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"

if [[ -z ${NEW_TOOLS:-} ]]; then
  micromamba create -q -y -p "$scratch/tools" -c conda-forge yosys=0.69 verilator=5.052
  NEW_TOOLS=$scratch/tools/bin
fi

simulated=("$@")
if (($# == 0)); then
  simulated=(default zcu102_int8 mma64)
  mapfile -t presets < <(basename -s .yaml "$root"/configs/processors/*.yaml)
  set -- "${presets[@]}"
fi
[[ ${SIMULATE:-} != no ]] || simulated=()

for preset; do
  "$takt" emit --config "$preset" --force -o "$scratch/$preset" >/dev/null
  for path in "$PATH" "$NEW_TOOLS:$PATH"; do
    (
      PATH=$path
      cd "$scratch/$preset"
      make -s lint >/dev/null
      yosys -q -p "read_verilog -sv -defer rtl/takt_pkg.sv $(find rtl -type f ! -name takt_pkg.sv -printf '%p ');
        read_verilog -lib +/xilinx/cells_xtra.v; hierarchy -check -top accelerator" >/dev/null
      echo "$preset: accepted by $(yosys -V | cut -d' ' -f1,2) and $(verilator --version | cut -d' ' -f1,2)"
    )
  done
done

for preset in "${simulated[@]}"; do
  for how in register port; do
    "$takt" emit --config "$preset" --control $how --status $how --input-stream $how \
      --output-stream $how --force -o "$scratch/$preset-$how" >/dev/null
    echo -n "$preset, $how: "
    make -s -C "$scratch/$preset-$how" lint sim SIM_OPT=-O0 | tail -1
  done
done
