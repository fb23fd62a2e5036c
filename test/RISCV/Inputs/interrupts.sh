#!/bin/bash
# interrupts.sh SOURCE STEM
for pair in rv32imc:ilp32 rv32imafc:ilp32f rv32imafdc:ilp32 rv32imafdc:ilp32d rv64imafdc:lp64d; do
  arch=${pair%:*} abi=${pair#*:} width=${pair:2:2}
  clang "--target=riscv$width" "-march=$arch" "-mabi=$abi" -O2 -emit-llvm -c "$1" -o - |
    dag-llc -verify-machineinstrs -relocation-model=static -o - | sed 's/mret/jr tp/' >"$2.s"
  link-riscv "$arch" "$abi" "$2.s" "$(dirname "$0")/interrupter.S" -o "$2"
  "qemu-riscv$width" "$2"
done
