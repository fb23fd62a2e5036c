#!/bin/bash
# debug-info.sh SOURCE STEM WIDTH FILETYPE CLANG-OPTION...
set -euo pipefail
source=$1 stem=$2 width=$3 type=$4
shift 4

compile() {
  clang "--target=riscv$width" "-march=rv${width}imc" -O2 "$@" -emit-llvm -c "$source" -o - |
    dag-llc -verify-machineinstrs -relocation-model=static "-filetype=$type" -o "$stem.$type"
  if [[ $type == asm ]]; then
    riscv64-unknown-elf-as "-march=rv${width}imc" "$stem.asm" -o "$stem.obj"
  fi
}

compile "$@" -g0
mv "$stem.obj" "$stem.bare.obj"
compile "$@"
for linker in riscv64-unknown-elf-ld ld.lld; do
  link=("$linker" -m "elf${width}lriscv" -e walk -Ttext=0x400000)
  "${link[@]}" "$stem.bare.obj" -o "$stem.bare"
  "${link[@]}" "$stem.obj" -o "$stem"
  "${link[@]}" "$stem.obj" -o "$stem.whole" --no-relax
  diff <(llvm-readelf -x .text "$stem") <(llvm-readelf -x .text "$stem.bare")
  llvm-dwarfdump --verify --quiet "$stem"
  python3 "$(dirname "$0")/same-debug-info.py" "$stem" "$stem.whole" \
    llvm-addr2line riscv64-unknown-elf-addr2line
done
