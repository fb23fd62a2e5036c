// What a suggested pattern can be made of, in a form that computes quickly.
#pragma once

#include "Prove/Programs/Calculator.h"

#include <list>

namespace dagsel::prove {

/// std::stable_sort makes some pairs of compiler and library warn.
template <typename T> void sortStably(std::vector<T> &Items, auto IsBefore) {
  std::list<T> List(std::move_iterator(Items.begin()),
                    std::move_iterator(Items.end()));
  List.sort(IsBefore);
  std::ranges::move(List, Items.begin());
}

/// One def of an instruction, or its store.
struct Tool {
  enum Output : uint8_t { IsAllowed, Result, Address };

  const tblgen::InstrModel *Instr;
  unsigned Def;
  bool Stores;
  /// Those that a pattern has to give.
  std::vector<const tblgen::NamedOperand *> Operands;
  /// Its inputs are the slots.
  Calculator Compute;
};

/// A PatLeaf for constants of one type, or `imm`.
struct ConstantLeaf {
  const llvm::Record *Def;
  /// Gives whether it accepts its input, and the immediate that that becomes.
  Calculator Compute;
  /// How many of some common constants it accepts.
  unsigned Breadth = 0;

  std::optional<int64_t> apply(int64_t Constant);
};

class Toolbox {
public:
  explicit Toolbox(const Description &Desc);

  /// The single instructions that a subtarget has, and that use no registers
  /// but these.
  llvm::ArrayRef<Tool *> getTools(FeatureMask Features, RegUnitMask Units);
  /// The Predicates that a pattern with the instruction needs; nothing if the
  /// subtarget lacks it. They may be stated only on the patterns that it has.
  std::optional<std::vector<const llvm::Record *>>
  findPredicates(const tblgen::InstrModel &Instr, FeatureMask Features) const;
  /// The broadest first.
  std::vector<ConstantLeaf> &getLeaves(MVT VT);

private:
  bool isOrdinary(const tblgen::InstrModel &Instr) const;
  std::vector<Tool> compile(const tblgen::InstrModel &Instr) const;

  const Description &Desc;
  /// The patterns that emit each instruction.
  llvm::DenseMap<const llvm::Record *,
                 std::vector<const tblgen::SourcePattern *>>
      Users;
  std::map<const tblgen::InstrModel *, std::vector<Tool>> Compiled;
  std::map<std::pair<FeatureMask, RegUnitMask>, std::vector<Tool *>> Lists;
  std::map<SimpleType, std::vector<ConstantLeaf>> Leaves;
};

} // namespace dagsel::prove
