// What a function takes and returns, before and after the ABI has its say.
#pragma once

#include "dagsel/SelectionDAG/ValueType.h"
#include "dagsel/Support/CallConv.h"
#include "dagsel/Support/Ids.h"

#include "llvm/ADT/ArrayRef.h"

#include <algorithm>

namespace dagsel {

/// One parameter or result. An aggregate is passed as its scalar members.
struct ArgInfo {
  enum Flag : uint8_t {
    ZExt = 1,
    SExt = 2,
    /// A pointer to `ByValSize` bytes, of which the callee gets a copy.
    ByVal = 4,
    /// A pointer to where the result goes.
    SRet = 8,
    /// The static chain of a nested function.
    Nest = 16,
    /// A later member of the same aggregate as the argument before it.
    Follows = 32,
    /// IR's `inreg`, which means what the target says, and mostly nothing.
    InReg = 64,
  };
  /// The outermost aggregate that a member is in. Conventions keep the members
  /// of some kinds together.
  enum Aggregate : uint8_t { Alone, Struct, Array, IntegerArray };

  MVT VT{};
  uint8_t Flags = 0;
  uint8_t Log2ByValAlign = 0;
  /// The alignment, in bytes, that its aggregate had in the source, or zero.
  uint8_t StackAlign = 0;
  Aggregate Within = Alone;
  uint32_t ByValSize = 0;
  /// Where a result lies if the results go to memory. Zero stands for the next
  /// multiple of its own size.
  uint32_t Offset = 0;

  bool operator==(const ArgInfo &) const = default;
};

/// The members of the aggregate that starts at `First`, or that value alone.
inline llvm::ArrayRef<ArgInfo> getAggregateAt(llvm::ArrayRef<ArgInfo> Values,
                                              size_t First) {
  size_t End = First + 1;
  while (End != Values.size() && (Values[End].Flags & ArgInfo::Follows))
    ++End;
  return Values.slice(First, End - First);
}

/// A view: a SelectionDAG copies the lists when it is given one.
struct Signature {
  /// At a variadic call, the types of all the arguments that are passed.
  llvm::ArrayRef<ArgInfo> Params{};
  llvm::ArrayRef<ArgInfo> Results{};
  bool IsVarArg = false;
  uint32_t NumFixedParams = 0; ///< Only read if IsVarArg.
  /// At a call: it touches nothing in the caller's frame, so it may become a
  /// jump if the caller only returns its results.
  bool MayTailCall = false;
  bool MustTailCall = false;
  CallConv Convention = CallConv::C;
  /// The function and all its callers are in this module, so no other compiler
  /// has to agree on where the values go.
  bool IsLocal = false;
  /// At a call: it stays one at -O3.
  bool IsNeverInlined = false;

  /// Whether it has anything on which a target might not agree with llc.
  bool isUnusual() const {
    auto IsUnusual = [](const ArgInfo &Arg) {
      return Arg.VT.isVector() || Arg.VT.getScalarSizeInBits() > 128;
    };
    return Convention != CallConv::C ||
           std::ranges::any_of(Params, IsUnusual) ||
           std::ranges::any_of(Results, IsUnusual);
  }
};

/// Where a lowered call, return or function entry has its values: a register
/// for each operand (after the callee) and each result. For the entry, the
/// results are the parameters of the entry block.
struct RegisterAssignment {
  llvm::ArrayRef<PhysReg> Operands{};
  llvm::ArrayRef<PhysReg> Results{};
  /// Of a call: it decides what else is clobbered.
  CallConv Convention = CallConv::C;
  /// Of inline assembly: a position in Info.Statements. The allocator chooses
  /// the registers that are zero.
  uint32_t Statement = 0;
};

} // namespace dagsel
