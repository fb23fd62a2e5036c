// What the C++ that several targets share is trusted to do.

def : Contract<"return isBuildVectorAllZeros(DAG, V);", (bveq $value, 0)>;
def : Contract<"return isBuildVectorAllOnes(DAG, V);", (bveq (bvnot $value), 0)>;

defvar AtomicOperations = ["Swap", "Add", "Sub", "And", "Nand", "Or", "Xor", "SMax", "SMin", "UMax",
    "UMin"];
foreach i = !range(AtomicOperations) in
  def : Contract<!strconcat("return N.getMemOperand().Operation == AtomicOperation::",
      AtomicOperations[i], ";"),
                 (bveq OperationField, !add(i, 1))>;

/// The address of the symbol of a globaladdr, without its offset.
def SymbolAlone : Operator<(ops), (bvsub $value, symbolOffset.Expression)>;

multiclass ShiftCountContracts<RegisterClass rc> {
  foreach n = [5, 6] in
    def : Contract<"selectShiftCount<"#n#">",
                   (bveq $count, (anyExt (lowPart $value, n), (widthOf $count))), (ops rc:$count)>;
}

/// The two operands add up to the value. A frame object or a symbol counts as its
/// address, with any part of the offset that is left to frame layout.
class SumContract<string function, dag more = (seq 1)>
    : Contract<function, (bvand (bveq (bvadd $base, $offset), $value), more), (ops $base, $offset)>;

/// For FRAME_ADDRESS and the complex patterns of LoadStore.td, but BaseAndOffset.
multiclass LoadStoreSemantics {
  def : Semantics<"FRAME_ADDRESS",
      (seq (require (fitsSigned (partOf $address, 1), 21)), (set $dst, $address))>;
  def : SumContract<"selectFrameAddress", (fitsSigned $offset, 21)>;
  def : SumContract<"selectNearSymbol">;
  def : SumContract<"selectWholeSymbol", (bveq $offset, 0)>;
  def : Contract<"selectPooled", (bveq (readMemory (bvadd $entry, $offset), $size), $value),
      (ops $entry, $offset)>;
}
