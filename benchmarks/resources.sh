#!/bin/bash
# The resource model beside Yosys, on the configs of a plan that took part in no fit. It fails unless
# DSPs and RAMs are exact, and LUTs and flip-flops within 10%. Needs jq. The argument is a family,
# by default ultrascale+. Synthesis is kept in build/synthesis, so a rerun repeats only what changed.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"

"$takt" resources fit "$root/configs/resources/plans/${1:-ultrascale+}.yaml" \
  --work "$root/build/synthesis" --check --json >"$scratch/errors.json"

echo "| Config | DSPs | Block RAMs | UltraRAMs | LUTs | Error | Flip-flops | Error |"
echo "|---|--:|--:|--:|--:|--:|--:|--:|"
jq -r '
  def counted($kind): (.estimated[$kind] - .synthesised[$kind]) as $excess
    | "\(.synthesised[$kind])" + if $excess == 0 then "" else " (estimated \(.estimated[$kind]))" end;
  def fitted($kind): .synthesised[$kind],
    "\((.estimated[$kind] / .synthesised[$kind] - 1) * 1000 | round / 10)%";
  .configs[] | [.name, counted("dsp", "bram", "uram"), fitted("lut", "ff")]
  | "| " + join(" | ") + " |"' "$scratch/errors.json"

jq -e '
  def exact($kind): .estimated[$kind] == .synthesised[$kind];
  def near($kind): (.estimated[$kind] / .synthesised[$kind] - 1 | fabs) <= 0.1;
  [.configs[] | exact("dsp", "bram", "uram"), near("lut", "ff")] | all' "$scratch/errors.json" >/dev/null
