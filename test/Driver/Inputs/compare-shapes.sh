#!/bin/bash
# compare-shapes.sh SHAPES.py FOLDER
set -euo pipefail
cd "$2"

# Prints the digest, which is the exit status.
run() {
  "$@" -relocation-model=pic -filetype=obj shape.ll -o shape.o &&
    cc shape.o -o shape && { ./shape && echo 0 || echo $?; }
}

shapes=$(python3 "$1" list)
for shape in $shapes; do
  python3 "$1" "$shape" 2000 >shape.ll
  right=$(run llc -O0)
  for level in -O0 -O2; do
    [[ $(run dag-llc -verify-machineinstrs $level) == "$right" ]]
  done
  echo "$shape agrees"
done
[[ -n $shapes ]]
