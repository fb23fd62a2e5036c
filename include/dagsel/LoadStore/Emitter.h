// Encodes and prints instructions by the steps and operands of LoadStore.td.
//
// A target derives from WordEncoder and OperandPrinter to add steps and print
// methods of its own, and passes them to the functions that dag-tblgen
// generates.
#pragma once

#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/LoadStore/Tables.h"
#include "dagsel/Support/ByteOrder.h"

#include "llvm/Support/Endian.h"

namespace dagsel {

template <bool BigEndian> class BasicWordEncoder {
public:
  static constexpr bool IsBigEndian = BigEndian;
  using Operand = const MachineOperand *;

  BasicWordEncoder(const MachineFunction &MF, const MachineInstr &MI,
                   CodeCursor &Out)
      : MF(MF), Operands(MF.operands(MI).data()), Out(Out) {}

  Operand operand(unsigned Slot) const { return Operands + Slot; }

  void word(unsigned Bytes, uint32_t Bits) {
    Word = std::exchange(Out.Next, Out.Next + Bytes);
    if (Bytes == 4 && !IsBigEndian)
      return llvm::support::endian::write32le(Word, Bits);
    if (Bytes == 2 && !IsBigEndian)
      return llvm::support::endian::write16le(Word, Bits);
    writeNumber(Word, Bits, Bytes, IsBigEndian);
  }
  void distanceFrom(unsigned Bytes) { Origin = Bytes; }
  void field(Operand Op, unsigned At, unsigned Width) {
    insert(getValue(Op), At, Width);
  }
  void slice(Operand Op, unsigned At, unsigned Width, unsigned From) {
    insert(getValue(Op) >> From, At, Width);
  }
  void part(Operand Op, unsigned N, unsigned At, unsigned Width,
            unsigned From) {
    slice(Op + N, At, Width, From);
  }
  /// `Op` is a `symbolic` operand.
  void relocate(Operand Op, FixupKind Kind) {
    Out.Fixups->push_back({*Op, MF.getImm(Op[1]), getPosition(), Kind});
  }
  void relocateToStart(FixupKind Kind) {
    Out.Fixups->push_back({{}, -int64_t{getPosition()}, getPosition(), Kind});
  }

protected:
  /// Of the current word, within the instruction.
  uint32_t getPosition() const { return Word - Out.Start; }

  int64_t getValue(Operand Op) const {
    if (Op->isPhysical())
      return MF.Tables->Registers[Op->getPhysReg()].Encoding;
    return Op->Role == MachineOperand::Block
               ? Out.BranchDistance - getPosition() - Origin
               : MF.getImm(*Op);
  }
  void insert(uint64_t Value, unsigned At, unsigned Width) {
    using namespace llvm::support::endian;
    uint64_t Bits = Value & ((uint64_t{1} << Width) - 1);
    if (Out.Next - Word == 4 && !IsBigEndian)
      return write32le(Word, read32le(Word) ^ Bits << At);
    if (Out.Next - Word == 2 && !IsBigEndian)
      return write16le(Word, read16le(Word) ^ Bits << At);
    Bits <<= At % 8;
    if constexpr (IsBigEndian)
      for (uint8_t *Byte = Out.Next - At / 8; Bits != 0; Bits >>= 8)
        *--Byte ^= Bits;
    else
      for (uint8_t *Byte = Word + At / 8; Bits != 0; Bits >>= 8)
        *Byte++ ^= Bits;
  }

  const MachineFunction &MF;
  Operand Operands;
  CodeCursor &Out;
  uint8_t *Word = nullptr;
  unsigned Origin = 0;
};

using WordEncoder = BasicWordEncoder<false>;
using BigEndianWordEncoder = BasicWordEncoder<true>;

/// Leaves only `encode` and `print` to the target.
class LoadStoreEmitter : public TargetEmitter {
public:
  LoadStoreEmitter(const LoadStoreTables &Tables, FeatureMask Features);

  const ObjectFormat &getFormat() const override { return Format; }
  bool isBranchInRange(uint16_t Opcode, int64_t Distance) const override;
  void writeNops(llvm::MutableArrayRef<uint8_t> Bytes) const override;

protected:
  const LoadStoreTables &Tables;
  const FeatureMask Features;
  ObjectFormat Format;
};

} // namespace dagsel
