// What the object writer and the assembly writer need to know of a target.
#pragma once

#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Object/Elf.h"
#include "dagsel/Support/InlineAssembly.h"

#include "llvm/Support/raw_ostream.h"

namespace dagsel {

class TargetLoader;

/// A field of an encoded instruction that holds the address of a symbol, a pool
/// constant or a jump table.
struct OperandFixup {
  /// If None, a label that is put `Addend` bytes from the field.
  MachineOperand Target;
  int64_t Addend = 0;
  /// From the start of the instruction.
  uint32_t Offset = 0;
  FixupKind Kind = 0;
};

/// Where an instruction's bytes go. There is room for MaxInstrBytes.
struct CodeCursor {
  static constexpr unsigned MaxInstrBytes = 64;
  uint8_t *Start = nullptr, *Next = nullptr;
  std::vector<OperandFixup> *Fixups = nullptr;
  /// For a branch to a block: from the start of the instruction to the block.
  int64_t BranchDistance = 0;
  bool HasMisfit = false;

  /// For a step whose values no RangedImmediate can describe. Unless they all
  /// fit, the function is refused. Branches say so by isBranchInRange instead.
  void require(bool Fits) {
    if (!Fits) [[unlikely]]
      HasMisfit = true;
  }
};

/// Spells the operands that name something outside the instruction, on the
/// stream that the instruction goes to.
class AsmNames {
public:
  virtual ~AsmNames() = default;
  /// `Op` is a Symbol, ConstantPool, JumpTable or Block.
  virtual void print(MachineOperand Op) = 0;
};

/// One mention of an operand in inline assembly.
struct AsmMention {
  const AsmOperand &Operand;
  /// Its registers, or the parts of its address.
  llvm::ArrayRef<MachineOperand> Parts;
  /// The letter of ${0:w}, or zero.
  char Modifier;
  bool InSecondSyntax;
  AsmNames &Names;
  llvm::raw_ostream &OS;

  /// As a plain expression.
  void printConstant() const {
    if (Operand.Symbol != SymbolId::None)
      Names.print(MachineOperand::symbol(Operand.Symbol));
    if (Operand.Symbol == SymbolId::None || Operand.Value < 0)
      OS << Operand.Value;
    else if (Operand.Value != 0)
      OS << '+' << Operand.Value;
  }
};

/// Each method takes the position of its first operand.
template <const auto &RegisterNames> class OperandPrinter {
public:
  OperandPrinter(const MachineFunction &MF, const MachineInstr &MI,
                 AsmNames &Names, llvm::raw_ostream &OS)
      : MF(MF), Desc(MF.getDesc(MI)), Operands(MF.operands(MI)), Names(Names),
        OS(OS) {}

  void printRegister(unsigned Slot) {
    RegClassId Class = Desc.OperandList[Slot].RegClass;
    OS << RegisterNames[Operands[Slot].getPhysReg()]
                       [MF.Tables->RegClasses[Class].NameIndex];
  }
  void printImmediate(unsigned Slot) { OS << MF.getImm(Operands[Slot]); }
  void printTarget(unsigned Slot) { Names.print(Operands[Slot]); }
  void printSymbolic(unsigned Slot) {
    Names.print(Operands[Slot]);
    if (int64_t Offset = MF.getImm(Operands[Slot + 1]))
      OS << (Offset > 0 ? "+" : "") << Offset;
  }
  /// As offset(base).
  void printAddress(unsigned Slot) {
    OS << MF.getImm(Operands[Slot + 1]) << '(';
    printRegister(Slot);
    OS << ')';
  }

protected:
  const MachineFunction &MF;
  const InstrDesc &Desc;
  llvm::ArrayRef<MachineOperand> Operands;
  AsmNames &Names;
  llvm::raw_ostream &OS;
};

/// How a target spells the unwind tables of the EHABI.
struct UnwindIndexFormat {
  llvm::StringRef IndexSection, TableSection;
  /// For a distance of 31 bits, and for a reference to an exception's type.
  FixupKind OffsetFixup = 0, TypeFixup = 0;
  /// How assembly asks for the latter.
  llvm::StringRef TypeSuffix;
  /// Appends the steps that undo the function's prologue.
  void (*EncodeSteps)(const MachineFunction &,
                      llvm::SmallVectorImpl<uint8_t> &) = nullptr;
};

struct ObjectFormat {
  uint8_t PointerSize = 8;
  bool IsBigEndian = false;
  /// What a function prefers, and what it needs when size matters more.
  uint8_t Log2FunctionAlign = 0, Log2MinFunctionAlign = 0;
  /// Set in the value of each function's symbol, to name its instruction set.
  uint8_t FunctionAddressBits = 0;
  /// Whether blocks of a function may hold data.
  bool MixesCodeAndData = false;
  /// If there is one, it takes the place of .eh_frame.
  const UnwindIndexFormat *Index = nullptr;

  llvm::ArrayRef<FixupDesc> Fixups{};
  ElfTarget Elf{};
  /// For debug info: a thread-local's offset in its block, and how assembly
  /// asks for that. Without one, a debugger goes by the symbol.
  FixupKind ThreadLocalOffsetFixup = 0;
  llvm::StringRef ThreadLocalOffsetSuffix{};

  /// The lines that assembly starts with.
  llvm::StringRef AsmPreamble{};
  /// If there are such lines, a function whose features give another preamble
  /// is put between them, after that.
  llvm::StringRef AsmPush{}, AsmPop{};
  /// Then GNU as takes no distance in the code as a LEB128.
  bool LinkerShortensCode = false;
  /// If there is one, it has no symbol, and lets the linker shorten the
  /// instructions of the fixup before it. The other asks it to delete no-ops,
  /// of as many bytes as its addend, until the code after them is aligned.
  FixupKind RelaxFixup = 0, AlignFixup = 0;
  /// With those: the first of four that add an address to a field of 1, 2, 4
  /// and 8 bytes, and of four that subtract one.
  FixupKind FirstAddFixup = 0, FirstSubtractFixup = 0;
  /// If not, assembly spells each branch in the form that an object would have.
  bool AssemblerRelaxesBranches = true;
  /// What an assembler needs to be told besides the features of the input.
  llvm::StringRef AssemblerFeatures{}, AssemblerABI{};
  /// The first lines for that assembler, if the text is only on its way to an
  /// object. Any other is told as much by its command line.
  llvm::StringRef AssemblerPreamble{};
  llvm::StringRef CommentMark = "#";
  /// The most bytes that one line of inline assembly makes, but for directives.
  uint8_t MaxLineSize = 4;
};

class TargetEmitter {
public:
  virtual ~TargetEmitter() = default;
  virtual const ObjectFormat &getFormat() const = 0;

  /// Writes one instruction. One with a Block operand has a Size in its
  /// descriptor, and is encoded once the distance is known.
  virtual void encode(const MachineFunction &MF, const MachineInstr &MI,
                      CodeCursor &Out) const = 0;
  /// If not, the branch becomes its descriptor's RelaxedForm.
  virtual bool isBranchInRange(uint16_t Opcode, int64_t Distance) const = 0;
  virtual void writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const = 0;

  /// Null if the JIT does not support the target.
  virtual const TargetLoader *getLoader() const { return nullptr; }

  /// Writes one instruction for GNU as, with neither indent nor final newline.
  virtual void print(const MachineFunction &MF, const MachineInstr &MI,
                     AsmNames &Names, llvm::raw_ostream &OS) const = 0;
  /// Returns false if the operand has no such form. Labels, and constants with
  /// the modifiers c and n, are not asked for.
  virtual bool printAsmOperand(const MachineFunction &,
                               const AsmMention &) const {
    return false;
  }
  /// Writes lines that the program gave, and puts back any mode that they set.
  virtual void printAsmText(llvm::StringRef Text, bool /*InSecondSyntax*/,
                            llvm::raw_ostream &OS) const {
    OS << Text;
  }
};

} // namespace dagsel
