#!/bin/bash
# The commands of docs/tutorial.md succeed as typed, and its separate runs confirm the rate.
set -euo pipefail
takt=$(readlink -f "$1")
root=$(readlink -f "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

ln -s "$takt" takt
awk '/^```/ {runs = /bash/; next} runs' "$root/docs/tutorial.md" >commands.sh
PATH=$scratch:$PATH SIM_OPT=-O0 bash -ex commands.sh | tee log
grep -q '^PASS' log
# The search and the workload's run give one rate.
[[ $(grep -c '^Throughput' log) -ge 2 && $(grep '^Throughput' log | sort -u | wc -l) == 1 ]]

# A run's summary is the only row of that name whose third cell is a time in seconds.
mapfile -t cycles < <(awk '$1 == "Network" && $3 ~ /^0\./ {gsub(/,/, "", $2); print $2}' log)
./takt run --workload product.yaml --config design.yaml --json >whole.json
python3 - "${cycles[@]}" "$(awk '$1 == "frequency_mhz:" {print $2}' design.yaml)" <<'END'
import json, sys
detector, classifier, megahertz = map(float, sys.argv[1:])
whole = json.load(open("whole.json"))
frame = detector + 3 * classifier
assert frame == whole["cycles"], (frame, whole["cycles"])
assert megahertz * 1e6 / frame >= 30
assert whole["watts"] <= 1.5 and whole["fits"]
END
