; Names stay text in every format.
; RUN: %python %root/bench/round_trip.py --dag-dump dag-dump %s
; RUN: dag-dump %s --format=svg | %python -c "import sys, xml.etree.ElementTree as T; print(*T.parse(sys.stdin).getroot().itertext())" | FileCheck %s --check-prefix=SVG
; RUN: dag-dump %s --format=json --stage=all | %python -c "import json, sys; print(json.load(sys.stdin)['functions'][0]['name'])" | FileCheck %s
; RUN: dag-dump %s -o %t.html && env PYTHONPATH=%root/bench %python %S/Inputs/browse.py names %t.html | FileCheck %s

; CHECK: </script><img src=x onerror=alert(1)> "}{| \N &amp; ]]> é
; SVG: </script><img src=x onerror=alert(1)> "}{| \N &amp; ]]> é
; SVG: @"\E9\22<b>\0A"

@"\E9\22<b>\0A" = global i32 0

define i32 @"</script><img src=x onerror=alert(1)> \22}{| \5CN &amp; ]]> é"(i32 %"<!--") {
"<i>":
  %"{{data}}" = load i32, ptr @"\E9\22<b>\0A"
  %sum = add i32 %"{{data}}", %"<!--"
  br label %"é"
"é":
  %result = phi i32 [ %sum, %"<i>" ], [ %result, %"é" ]
  %again = icmp eq i32 %result, 0
  br i1 %again, label %"é", label %_i_
_i_:
  ret i32 %result
}
