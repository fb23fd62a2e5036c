// Each fault is added to a sound description, and must be reported at its line.

// DEFINE: %{tblgen} = dag-tblgen -I %root/include -I %root/test/unit/ISel %s
// DEFINE: %{case} =
// DEFINE: %{fails} = not %{tblgen} -D%{case} 2>&1 | FileCheck %s --check-prefix=%{case}

// RUN: %{tblgen} | FileCheck %s
// CHECK: Toy: {{[0-9]+}} instructions, {{[0-9]+}} patterns

// RUN: echo 'def Alone;' | not dag-tblgen 2>&1 | FileCheck %s --check-prefix=BARE
// BARE: error: a description must include dagsel/Target/Target.td

include "Toy.td"

// REDEFINE: %{case} = TYPES
// RUN: %{fails}
#ifdef TYPES
// TYPES: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: type conflict: FPR:$b needs f32, but 'rotl' (the same type as {{.*}}) needs i32
def : Pat<(rotl i32:$a, FPR:$b), (ADD $a, $b)>;
#endif

// REDEFINE: %{case} = CLASS
// RUN: %{fails}
#ifdef CLASS
// CLASS: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: type conflict: $a, of type f32, is in 'FPR', but must be in 'GPR'
def : Pat<(fadd f32:$a, $b), (ADD $a, $b)>;
#endif

// REDEFINE: %{case} = SHADOWED
// RUN: %{fails}
#ifdef SHADOWED
// SHADOWED: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: this pattern can never fire: the one for ADDI at Toy.td:{{[0-9]+}} is tried first
def : Pat<(add $a, simm8:$b), (ADD (LI $b), $a)>;
#endif

// REDEFINE: %{case} = UNUSED
// RUN: %{fails}
#ifdef UNUSED
// UNUSED: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: the operand $b is matched but never used
def : Pat<(rotl i32:$a, $b), (ADD $a, $a)>;
#endif

// REDEFINE: %{case} = UNBOUND
// RUN: %{fails}
#ifdef UNBOUND
// UNBOUND: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: the operand $c is not bound by the matched pattern
def : Pat<(rotl i32:$a, $b), (ADD $a, $c)>;
#endif

// REDEFINE: %{case} = UNCOVERED
// RUN: %{fails}
#ifdef UNCOVERED
// UNCOVERED: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'rotl' is legal for i32, but no pattern for 'rotl' always matches it
def : Legal<[rotl], [i32]>;
#endif

// REDEFINE: %{case} = FEATURE
// RUN: %{fails}
#ifdef FEATURE
// FEATURE: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'mul' is legal for i32, but no pattern for 'mul' always matches it
def : Legal<[mul], [i32]>;
#endif

// REDEFINE: %{case} = CONDITION
// RUN: %{fails}
#ifdef CONDITION
// CONDITION: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'setcc' is legal for i32 with SETUGT, but no pattern
def : Legal<[setcc], [i32]>;
def : Pat<(i1 (seteq i32:$a, $b)), (SUB $a, $b)>;
#endif

// REDEFINE: %{case} = LOADS
// RUN: %{fails}
#ifdef LOADS
// LOADS: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'ROTM' says mayLoad = false, but its pattern at diagnostics.td:[[#@LINE+1]] implies mayLoad = true
def ROTM : RR<(i32 (rotl $a, (load $b)))> { let mayLoad = false; }
#endif

// REDEFINE: %{case} = STORES
// RUN: %{fails}
#ifdef STORES
// STORES: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'ROT' says mayStore = true, but its pattern at diagnostics.td:[[#@LINE+1]] implies mayStore = false
def ROT : RR<(i32 (rotl $a, $b))> { let mayStore = true; }
#endif

// REDEFINE: %{case} = EFFECT
// RUN: %{fails}
#ifdef EFFECT
// EFFECT: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: this pattern implies mayLoad, but none of SUB, ADD has it
def : Pat<(i32 (rotl $a, (load $b))), (ADD $a, (SUB $b, $b))>;
#endif

// REDEFINE: %{case} = NODE_ARITY
// RUN: %{fails}
#ifdef NODE_ARITY
// NODE_ARITY: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'rotl' takes 2 operands, not 1
def : Pat<(rotl i32:$a), (ADD $a, $a)>;
#endif

// REDEFINE: %{case} = INSTR_ARITY
// RUN: %{fails}
#ifdef INSTR_ARITY
// INSTR_ARITY: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'ADD' takes 2 operands, not 1
def : Pat<(ctpop i32:$a), (ADD $a)>;
#endif

// REDEFINE: %{case} = REGISTER
// RUN: %{fails}
#ifdef REGISTER
// REGISTER: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: $b is a register, but the instruction takes an immediate
def : Pat<(rotl i32:$a, $b), (ADDI $a, $b)>;
#endif

// REDEFINE: %{case} = IMMEDIATE
// RUN: %{fails}
#ifdef IMMEDIATE
// IMMEDIATE: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 1 is an immediate, but the instruction takes a register
def : Pat<(ctpop i32:$a), (ADD $a, 1)>;
#endif

// REDEFINE: %{case} = RESULTS
// RUN: %{fails}
#ifdef RESULTS
// RESULTS: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: the matched node has 2 results, but the instructions define 1
def : Pat<(i32 (sdivrem $a, $b)), (ADD $a, $b)>;
#endif

// REDEFINE: %{case} = INNER_EFFECT
// RUN: %{fails}
#ifdef INNER_EFFECT
// INNER_EFFECT: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'atomic_load' is an effect, so it can only be the root of a pattern
def : Pat<(rotl i32:$a, (atomic_load $p)), (ADD $a, $p)>;
#endif

// REDEFINE: %{case} = ROOT
// RUN: %{fails}
#ifdef ROOT
// ROOT: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: the root of a pattern must be a node
def : Pat<(i32 $a), (reuse $a)>;
#endif

// REDEFINE: %{case} = SYMBOL
// RUN: %{fails}
#ifdef SYMBOL
// SYMBOL: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: $g has a symbol and an offset
def : Pat<(i32 globaladdr:$g), (LI $g)>;
#endif

// REDEFINE: %{case} = PARTS
// RUN: %{fails}
#ifdef PARTS
// PARTS: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: an operand of 2 parts needs a ComplexPattern with as many
def : Pat<(i32 (ctpop $p)), (LOAD $p)>;
#endif

// REDEFINE: %{case} = FRAGMENT
// RUN: %{fails}
#ifdef FRAGMENT
// FRAGMENT: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: $y is not an operand of the fragment
def : Pat<(i32 (PatFrag<(ops node:$x), (ctpop node:$y)> $a)), (ADD $a, $a)>;
#endif

// REDEFINE: %{case} = EXPRESSION
// RUN: %{fails}
#ifdef EXPRESSION
// EXPRESSION: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'BitAnd' takes 2 operands
def odd : ImmWhere<i32, (BitAnd Imm)>;
def : Pat<(rotl $a, odd:$b), (ADDI $a, $b)>;
#endif

// REDEFINE: %{case} = TIE
// RUN: %{fails}
#ifdef TIE
// TIE: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: "$a = $b" must tie a use to a def
def TIED : RR<(i32 (rotl $a, $b))> { let Constraints = "$a = $b"; }
#endif

// REDEFINE: %{case} = NAMES
// RUN: %{fails}
#ifdef NAMES
// NAMES: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: two operands are named $a
def TWICE : Inst<(outs GPR:$a), (ins GPR:$a)>;
#endif

// REDEFINE: %{case} = SET
// RUN: %{fails}
#ifdef SET
// SET: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'set' must name the first defs of the instruction
def WRONG : Inst<(outs GPR:$d), (ins GPR:$a), [(set $a, (ctpop $a))]>;
#endif

// REDEFINE: %{case} = SECOND_TYPES
// RUN: %{fails}
#ifdef SECOND_TYPES
// SECOND_TYPES: diagnostics.td:[[#@LINE+1]]:{{[0-9]+}}: error: 'zext' needs a second list of types
def : Legal<[zext], [i32]>;
#endif

// The same operation is in order where the feature that it needs is asked for.
// RUN: %{tblgen} -DCOVERED | FileCheck %s
#ifdef COVERED
def : Legal<[mul], [i32]>, Requires<[HasMultiplier]>;
#endif
