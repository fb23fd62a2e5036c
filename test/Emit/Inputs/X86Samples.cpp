#include "Samples.h"

#include "X86/X86.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <map>

#include "X86GenAsmPrinter.inc"

namespace dagsel {

using namespace X86;
using Op = MachineOperand;

namespace {

/// Stands in for the printer, to learn what each immediate means.
struct Classifier {
  enum Kind { Unprinted, Signed, Byte, Condition, Scale, Callee };
  std::map<unsigned, Kind> Kinds;

  void printRegister(unsigned) {}
  void printAddress(unsigned) {}
  void printTarget(unsigned) {}
  void printImmediate(unsigned Slot) { Kinds[Slot] = Signed; }
  void printUnsignedByte(unsigned Slot) { Kinds[Slot] = Byte; }
  void printCondition(unsigned Slot) { Kinds[Slot] = Condition; }
  void printScale(unsigned Slot) { Kinds[Slot] = Scale; }
  void printSymbol(unsigned Slot) { Kinds[Slot] = Callee; }
};

Sample makeAddress(Op Base, PhysReg Index, uint8_t Log2Scale,
                   int32_t Displacement, Segment Seg = NoSegment) {
  Sample Parts{Base, Index == NoRegister ? Op() : Op::physical(Index),
               Op::imm(Displacement)};
  Parts[AddrIndex].TargetFlags = Log2Scale;
  Parts[AddrDisplacement].TargetFlags = Seg;
  return Parts;
}

SampleList getAddresses(SampleSymbols Symbols, bool AllowsThreadLocals) {
  SampleList List;
  for (PhysReg Base : {RAX, RSP, RBP, RDI, R8, R12, R13}) {
    List.push_back(makeAddress(Op::physical(Base), NoRegister, 0, 0));
    List.push_back(makeAddress(Op::physical(Base), R12, Base % 4, 0));
  }
  for (int32_t Offset : {INT32_MIN, -129, -128, 127, 128, INT32_MAX}) {
    List.push_back(makeAddress(Op::physical(RBX), NoRegister, 0, Offset));
    List.push_back(makeAddress(Op::physical(RSP), RBP, 1, Offset));
  }
  List.push_back(makeAddress({}, NoRegister, 0, 64));
  List.push_back(makeAddress({}, R13, 0, 0));
  List.push_back(makeAddress({}, R9, 3, 8));
  Op Global = Op::symbol(Symbols.Ordinary);
  List.push_back(makeAddress(Global, NoRegister, 0, -12));
  List.push_back(makeAddress(Global, RCX, 0, 4));
  List.push_back(makeAddress(Global, R15, 2, 0));
  List.push_back(
      makeAddress(Op::symbol(Symbols.Ordinary, MO_GOTPCREL), NoRegister, 0, 0));
  if (AllowsThreadLocals) {
    Op Offset = Op::symbol(Symbols.ThreadLocal, MO_TPOFF);
    List.push_back(makeAddress(Offset, RDX, 0, 8));
    List.push_back(makeAddress(Offset, NoRegister, 0, 0, SegmentFS));
    List.push_back(makeAddress(Op::physical(R8), NoRegister, 0, 0, SegmentGS));
  }
  return List;
}

/// The names of integer instructions give their width.
unsigned getImmediateBits(llvm::StringRef Name) {
  if (Name == "MOV64ri")
    return 64;
  return Name.contains("16") ? 16 : Name.contains('8') ? 8 : 32;
}

class X86Samples final : public SampleSource {
  const MachineTables &getTables() const override { return Machine; }
  uint16_t getFiller() const override { return RET; }
  std::vector<unsigned> getBranchReaches() const override { return {127}; }

  SampleList getSamples(MachineFunction &MF, uint16_t Opcode, unsigned Slot,
                        SampleSymbols Symbols) const override {
    const InstrDesc &Desc = Machine.Instrs[Opcode];
    if ((Desc.OperandList[Slot].Flags & OperandDesc::InAddress) != 0)
      return getAddresses(
          Symbols, Opcode != LEA32r &&
                       !llvm::StringRef(AsmStrings[Opcode]).contains("%fs"));
    Classifier Printer;
    printInstruction(Printer, Opcode, llvm::nulls());
    SampleList List;
    switch (Printer.Kinds[Slot]) {
    case Classifier::Unprinted:
      return {{Op::imm(0)}};
    case Classifier::Callee:
      if ((Opcode == TLSCALL || Opcode == TLSCALLm) && Slot == Desc.NumDefs)
        return {{Op::symbol(Symbols.ThreadLocal, MO_TLSGD)}};
      if (Opcode == TLSCALLm)
        return {{Op::symbol(Symbols.Ordinary, MO_GOTPCREL)}};
      return {{Op::symbol(Symbols.Ordinary)},
              {Op::symbol(Symbols.Ordinary, MO_PLT)}};
    case Classifier::Condition:
      for (int32_t CC = COND_O; CC <= COND_G; ++CC)
        List.push_back({Op::imm(CC)});
      return List;
    case Classifier::Scale:
      return {{Op::imm(1)}, {Op::imm(2)}, {Op::imm(4)}, {Op::imm(8)}};
    case Classifier::Byte:
      return {{Op::imm(0)}, {Op::imm(1)}, {Op::imm(7)}, {Op::imm(255)}};
    case Classifier::Signed:
      for (unsigned Bits = 8; Bits <= getImmediateBits(Desc.Name); Bits *= 2)
        for (int64_t Imm :
             {llvm::minIntN(Bits), llvm::maxIntN(Bits),
              llvm::minIntN(Bits / 2) - 1, llvm::maxIntN(Bits / 2) + 1})
          List.push_back({MF.makeImm(Imm)});
    }
    return List;
  }
};

} // namespace

const SampleSource &getX86Samples() {
  static const X86Samples Samples;
  return Samples;
}

} // namespace dagsel
