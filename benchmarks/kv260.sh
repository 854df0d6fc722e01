#!/bin/bash
# usage: benchmarks/kv260.sh [FOLDER]
# The preset kv260 beside AMD's DPU, then its area and logic depth by Yosys on the whole emitted
# project, which stays in FOLDER if you name one. It fails if the design passes 80% of the LUTs, or has
# more than six between registers. Needs jq and python3.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"
most_luts=93696
most_levels=6
most_wide_levels=1  # before an enable or a reset with hundreds of loads
project=${1:-$scratch/project}

echo "| Network | Cycles | Frames/s | Utilisation | DPU, frames/s | Ratio | Clock for a tie, MHz |"
echo "|---|--:|--:|--:|--:|--:|--:|"
for entry in resnet18=249.1 resnet50=89.3 mobilenet_v1=431.3 mobilenet_v2=338.1 vgg16=22.0; do
  "$takt" run "${entry%=*}" --config kv260 --json 2>/dev/null |
    jq -r --arg network "${entry%=*}" --argjson dpu "${entry#*=}" '
      ([.layers[] | select(.unit == "conv") | .macs] | add) as $macs
      | [$network, .cycles, (.frames_per_second * 10 | round / 10),
         "\(1000 * $macs / .peak_macs_per_cycle.conv / .cycles | round / 10)%", $dpu,
         (.frames_per_second / $dpu * 100 | round / 100), (.cycles * $dpu / 1e6 | ceil)]
      | "| " + join(" | ") + " |"'
done

"$takt" emit --config kv260 -o "$project" >/dev/null
cd "$project"
yosys -q -p "read_verilog -sv -defer rtl/takt_pkg.sv $(find rtl -name '*.sv' ! -name takt_pkg.sv -printf '%p ');
  synth_xilinx -family xcup -top accelerator; tee -q -o utilisation.txt stat; write_json netlist.json" >/dev/null
# A LUT memory takes as many LUTs as it has ports or 64-bit columns.
sed -n '/design hierarchy/,$p' utilisation.txt | awk -v most="$most_luts" '
  $1 ~ /^(LUT[1-6]|INV|SRL)/ {luts += $2}
  $1 ~ /^RAM(32M16|64M8|256X1D|32X16DR8|64X8SW)$/ {luts += 8 * $2}
  $1 ~ /^RAM(32M|64M|128X1D)$/ {luts += 4 * $2}
  $1 ~ /^RAM(32|64)X1D$/ {luts += 2 * $2}
  $1 ~ /^FD/ {ffs += $2}
  $1 ~ /^DSP/ {dsps += $2}
  $1 ~ /^RAMB/ {brams += $1 ~ /18/ ? $2 / 2 : $2}
  $1 ~ /^URAM/ {urams += $2}
  END {
    print luts " LUTs, " ffs " flip-flops, " dsps " DSPs, " brams " block RAMs, " urams " UltraRAMs"
    exit luts > most
  }'
"$root/benchmarks/logic_depth.py" netlist.json "$most_levels" "$most_wide_levels"
