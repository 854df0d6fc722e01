#!/bin/bash
# usage: tests/formats/make.sh TAKT FOLDER
# Adds what Takt itself writes to a folder of files that a user would write.
set -euo pipefail
takt=$(readlink -f "$1")
cd "$2"

"$takt" layer new layer --name Mish --data-type int8 --function 'x0 * tanh(softplus(x0))'
# The processor, its board and the swept networks are shipped ones, so that no file holds a path.
"$takt" compile network.yaml --config kv260 --seed 1 -o program.takt
"$takt" run program.takt --seed 1 --output-dir .
"$takt" sweep sweep.yaml --db results.db
"$takt" results results.db --csv >results.csv
# A database notes its own folder. This makes it one that was moved here.
sqlite3 results.db "UPDATE sweep SET folder = '/results'; VACUUM"
