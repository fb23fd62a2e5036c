// A fold that cannot be turned into code is reported at its line.

// DEFINE: %{case} =
// DEFINE: %{fails} = not dag-tblgen -gen-folds -I %root/include -I %root/lib/SelectionDAG %s -D%{case} 2>&1 \
// DEFINE:   | FileCheck %s --check-prefix=%{case}

include "Rules/RuleClasses.td"

// REDEFINE: %{case} = TWO_COMPARES
// RUN: %{fails}
#ifdef TWO_COMPARES
// TWO_COMPARES: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'samesetcc' needs just one setcc in the source
def : Fold<(and (setcc i32:$a, $b), (setcc $a, $b)), (samesetcc $a, $b)>;
#endif

// REDEFINE: %{case} = UNKNOWN_NAME
// RUN: %{fails}
#ifdef UNKNOWN_NAME
// UNKNOWN_NAME: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: $y is not in the source
def : Fold<(add $x, 0), (node $y)>;
#endif

// REDEFINE: %{case} = WIDE_LITERAL
// RUN: %{fails}
#ifdef WIDE_LITERAL
// WIDE_LITERAL: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: only 0, 1 and -1 exist at every width
def : Fold<(mul $x, 2), (add $x, $x)>;
#endif
