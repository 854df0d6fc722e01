#!/bin/bash
# dsp_cells.sh DSP48E2.v glbl.v
# Simulates the cells that instantiate DSP slices by their portable bodies, by their instantiated
# ones, and as Yosys's netlist. The last two run on AMD's model of the slice, which is in Vivado's
# data/verilog/src and in Xilinx/XilinxUnisimLibrary. The instantiated bodies also run on our model,
# on which dsp_proof.sh rests. Needs Icarus Verilog 12 or later.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"

"$takt" emit --config kv260 --force -o "$scratch/project" >/dev/null
rtl=("$scratch"/project/rtl/takt_{pkg,delay,dsp48e2,multiply_chain,weight_unpacker,thread_pair,word_product,narrow_result}.sv
  "$root/benchmarks/dsp_cells/cells.sv")
simulate() {
  iverilog -g2012 -s bench -o "$scratch/$1.vvp" "${@:2}" "$root/benchmarks/dsp_cells/bench.sv"
  vvp -n "$scratch/$1.vvp" >"$scratch/$1.txt"
}

echo '`timescale 1ps / 1ps' >"$scratch/time.v"
simulate portable "$scratch/time.v" "${rtl[@]}"
simulate instantiated -DSYNTHESIS -s glbl "$scratch/time.v" "$1" "$2" "${rtl[@]}"
simulate modelled -DSYNTHESIS "$scratch/time.v" "$root/benchmarks/dsp_cells/slice.sv" "${rtl[@]}"
yosys -q -p "read_verilog -sv -defer ${rtl[*]}; synth_xilinx -family xcup -noiopad -noclkbuf -top cells;
  write_verilog -noattr $scratch/netlist.v"
simulate netlist -s glbl "$scratch/time.v" "$1" "$2" "$scratch/netlist.v" \
  "$(dirname "$(readlink -f "$(command -v yosys)")")/../share/yosys/xilinx/cells_sim.v"

if grep -q x "$scratch/portable.txt"; then echo "The portable bodies give unknown bits." && exit 1; fi
cmp "$scratch/portable.txt" "$scratch/instantiated.txt"
cmp "$scratch/portable.txt" "$scratch/netlist.txt"
cmp "$scratch/portable.txt" "$scratch/modelled.txt"
echo "All four agree on $(wc -l <"$scratch/portable.txt") cycles."
