// One instruction for each thing that a descriptor can say.

include "dagsel/Target/Target.td"

def Described : Target { let PointerType = i32; }

foreach n = 0...3 in {
  def R#n : Register<["r"#n], n>;
  def S#n : Register<["s"#n], n>;
}
let SubRegs = [S0, S1] in def D0 : Register<["d0"]>;
let SubRegs = [S2, S3] in def D1 : Register<["d1"], 1>;
def FLAGS : Register<["flags"]>;
def GPR : RegisterClass<[i32], 4, (sequence "R%u", 0, 3)>;

def pred : PredicateOperand<i32, (ops i32imm), (ops 14)>;
def cc_out : OptionalDefOperand<i32, (ops GPR), (ops zero_reg)>;
def Slow : SchedClass;

class Inst<dag defs = (outs), dag uses = (ins), list<dag> pattern = []> : Instruction {
  let OutOperandList = defs;
  let InOperandList = uses;
  let Pattern = pattern;
}

// Each of these is named after the one flag that it has.
def isReturn : Inst { let isReturn = true; }
def isBranch : Inst { let isBranch = true; }
def isIndirectBranch : Inst { let isIndirectBranch = true; }
def isCompare : Inst { let isCompare = true; }
def isMoveImm : Inst { let isMoveImm = true; }
def isMoveReg : Inst { let isMoveReg = true; }
def isBitcast : Inst { let isBitcast = true; }
def isSelect : Inst { let isSelect = true; }
def isBarrier : Inst { let isBarrier = true; }
def isCall : Inst { let isCall = true; }
def isAdd : Inst { let isAdd = true; }
def isTrap : Inst { let isTrap = true; }
def canFoldAsLoad : Inst { let canFoldAsLoad = true; }
def isPredicable : Inst { let isPredicable = true; }
def isConvertibleToThreeAddress : Inst { let isConvertibleToThreeAddress = true; }
def isCommutable : Inst { let isCommutable = true; }
def isTerminator : Inst { let isTerminator = true; }
def isReMaterializable : Inst { let isReMaterializable = true; }
def isNotDuplicable : Inst { let isNotDuplicable = true; }
def hasDelaySlot : Inst { let hasDelaySlot = true; }
def usesCustomInserter : Inst { let usesCustomInserter = true; }
def hasPostISelHook : Inst { let hasPostISelHook = true; }
def Filler : Inst { let Size = 4; }
def : DelaySlots<Filler>;
def isRegSequence : Inst { let isRegSequence = true; }
def isExtractSubreg : Inst { let isExtractSubreg = true; }
def isInsertSubreg : Inst { let isInsertSubreg = true; }
def isConvergent : Inst { let isConvergent = true; }
def hasNoSchedulingInfo : Inst { let hasNoSchedulingInfo = true; }
def FastISelShouldIgnore : Inst { let FastISelShouldIgnore = true; }
def isAuthenticated : Inst { let isAuthenticated = true; }
def mayRaiseFPException : Inst { let mayRaiseFPException = true; }
def isAsCheapAsAMove : Inst { let isAsCheapAsAMove = true; }
def isCodeGenOnly : Inst { let isCodeGenOnly = true; }
def isPseudo : Inst { let isPseudo = true; }
def isMeta : Inst { let isMeta = true; }
def isPreISelOpcode : Inst { let isPreISelOpcode = true; }
def needsFramePointer : Inst { let needsFramePointer = true; }
def hasRegisterList : Inst { let hasRegisterList = true; }
def mayLoad : Inst { let mayLoad = true; }
def mayStore : Inst { let mayStore = true; }
def hasSideEffects : Inst { let hasSideEffects = true; }
def isVariadic : Inst<(outs), (ins variable_ops)>;
def hasOptionalDef : Inst<(outs), (ins cc_out:$s)>;

let isBranch = true, isBarrier = true in def Jump : Inst;
let isBranch = true, isIndirectBranch = true in def Computed : Inst;

let Constraints = "$a = $dst, @earlyclobber $tmp", Uses = [S1], Defs = [D1, FLAGS],
    Size = 4, Sched = Slow in
def Busy : Inst<(outs GPR:$dst, GPR:$tmp), (ins GPR:$a, i32imm:$n, pred:$p, cc_out:$s)>;
let isUnpredicable = true in
def Unpredicable : Inst<(outs), (ins pred:$p)>;

def Load : Inst<(outs GPR:$dst), (ins GPR:$p), [(set $dst, (load $p))]>;
def Store : Inst<(outs), (ins GPR:$x, GPR:$p), [(store GPR:$x, $p)]>;
def Trap : Inst<(outs), (ins), [(trap)]>;
