#!/bin/bash
# Proves the portable and the instantiated body of each DSP cell equal, on our model of the slice.
# Then it plants faults in the instantiated bodies, each of which must defeat the proof.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"

"$takt" emit --config kv260 --force -o "$scratch/project" >/dev/null
cp "$root/benchmarks/dsp_cells/slice.sv" "$scratch/project/rtl"
cd "$scratch/project/rtl"

# prove CELL [-set NAME VALUE]...
prove() {
  for body in nosynthesis DSYNTHESIS; do
    yosys -q -p "read_verilog -sv -defer -$body takt_pkg.sv slice.sv takt_dsp48e2.sv $1.sv;
      chparam ${*:2} $1; hierarchy -top $1;
      proc; select -assert-$([[ $body == DSYNTHESIS ]] && echo any || echo none) t:*DSP48E2*;
      flatten; opt -keepdc -nosdff; write_json $body.json" || exit
  done
  "$root/benchmarks/dsp_cells/prove.py" nosynthesis.json DSYNTHESIS.json
}

# refute FILE RIGHT WRONG CELL [-set NAME VALUE]...
refute() {
  local text
  text=$(<"$1")
  echo "${text/"$2"/"$3"}" >"$1"
  if prove "${@:4}" 2>/dev/null; then echo "The proof misses $3 in place of $2." && exit 1; fi
  echo "$text" >"$1"
}

prove takt_word_product
echo "takt_word_product: proved"
for length in {1..8}; do
  for subtracts in 0 1; do
    prove takt_multiply_chain -set Length "$length" -set Offset 130048 \
      -set FirstTap $((length % 2)) -set Subtracts "$subtracts"
  done
done
echo "takt_multiply_chain: proved for lengths 1 to 8, with and without the pre-adder"

refute takt_word_product.sv '.Shifted(1)' '.Shifted(0)' takt_word_product
refute takt_word_product.sv '{3{m_i[31]}}' "3'd0" takt_word_product
refute takt_word_product.sv '.CRegisters(1), .Cascaded' '.Cascaded' takt_word_product
refute takt_multiply_chain.sv '.a_last_i(swap_i[k])' '.a_last_i(load_i[k])' takt_multiply_chain
refute takt_dsp48e2.sv "5'b01100" "5'b00100" takt_multiply_chain -set Subtracts 1
echo "Every planted fault defeats the proof."
