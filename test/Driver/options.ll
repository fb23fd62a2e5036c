; RUN: rm -rf %t && mkdir %t && cd %t && cp %s in.ll && llvm-as in.ll -o code.bc

; The output is named after the input; from standard input it is printed.
; RUN: dag-llc in.ll && FileCheck %s < in.s
; RUN: dag-llc -filetype=obj code.bc && llvm-nm code.o | FileCheck %s --check-prefix=OBJECT
; RUN: dag-llc < code.bc | FileCheck %s
; RUN: dag-llc - -O3 -mtriple=x86_64-linux-gnu -disable-verify < in.ll | FileCheck %s
; RUN: dag-llc -filetype=null in.ll -o nothing && not test -e nothing
; CHECK: count:
; CHECK-NOT: popcnt
; CHECK: outside@GOTPCREL
; OBJECT: T count

; RUN: dag-llc -relocation-model=static in.ll -o - | FileCheck %s --check-prefix=STATIC
; STATIC: count:

; A function's own CPU wins, and -mattr is applied last.
; RUN: dag-llc -mcpu=nehalem in.ll -o - | FileCheck %s --check-prefixes=FAST,OWN-SLOW
; RUN: dag-llc -mattr=+sse2,+popcnt in.ll -o - | FileCheck %s --check-prefixes=FAST,OWN-FAST
; FAST: count:
; FAST: popcnt
; OWN-FAST: own:
; OWN-FAST: popcnt
; OWN-SLOW: own:
; OWN-SLOW-NOT: popcnt

; RUN: dag-llc in.ll -time-json=times.json
; RUN: %python -c "import json; t = json.load(open('times.json')); \
; RUN:   assert 0 < t['select'] < t['isel'] < t['backend']"

; RUN: not dag-llc -O4 in.ll 2>&1 | FileCheck %s --check-prefix=LEVEL
; LEVEL: error: the level must be
; RUN: not dag-llc missing.ll 2>&1 | FileCheck %s --check-prefix=MISSING
; RUN: not dag-llc in.ll -o missing.ll/out.s 2>&1 | FileCheck %s --check-prefix=MISSING
; MISSING: error: 'missing.ll{{.*}}': No such file
; RUN: not dag-llc in.ll -o /dev/full 2>&1 | FileCheck %s --check-prefix=FULL
; FULL: error: '/dev/full': No space left

; A refusal, even in the last function, leaves the old output alone.
; RUN: cp in.s before.s && cp in.ll late.ll
; RUN: echo 'define void @late(i9999 %x) { ret void }' >> late.ll
; RUN: not dag-llc late.ll -o in.s && cmp in.s before.s

; Text as other systems save it gives the same code.
; RUN: dag-llc < in.ll > plain.s
; RUN: sed 's/$/\r/; s/^  /\t/; 1s/^/\xef\xbb\xbf/' in.ll | dag-llc | cmp - plain.s
; RUN: iconv -t UTF-16 in.ll | not dag-llc 2>&1 | FileCheck %s --check-prefix=WIDE
; RUN: echo 'dag 1' | iconv -t UTF-16 > wide.dag
; RUN: not dag-llc wide.dag 2>&1 | FileCheck %s --check-prefix=WIDE
; WIDE: the file is in UTF-16
; RUN: echo 'dag 1' | sed 's/ /\xc2\xa0/' > pasted.dag
; RUN: not dag-llc pasted.dag 2>&1 | FileCheck %s --check-prefix=PASTED
; PASTED: pasted.dag:1:4: this is a no-break space

; RUN: not dag-llc code.o 2>&1 | FileCheck %s --check-prefix=BINARY
; BINARY: error: 'code.o': the file is binary, but not LLVM bitcode

@outside = external global i32

define i32 @count(i32 %x) {
  %bits = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %bits
}

define ptr @address() {
  ret ptr @outside
}

define i32 @own(i32 %x) "target-cpu"="x86-64" {
  %bits = call i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %bits
}
