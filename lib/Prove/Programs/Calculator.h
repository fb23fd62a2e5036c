// Computes terms on values, thousands of times faster than the solver would.
#pragma once

#include "dagsel/Prove/Query.h"

namespace dagsel::prove {

using Bits128 = unsigned __int128;

inline Bits128 getLowOnes(unsigned Width) {
  return Width >= 128 ? ~Bits128{0} : (Bits128{1} << Width) - 1;
}
/// Scatters the bits of `X`.
Bits128 scramble(Bits128 X);

/// The terms must be of Encoding::IsAbstract. Products and quotients are
/// computed all the same; float arithmetic and memory are scrambled operands.
class Calculator {
public:
  /// Nothing if a term is too wide or too long. Variables that are not among
  /// `Inputs` are all given one value.
  static std::optional<Calculator> compile(llvm::ArrayRef<z3::expr> Inputs,
                                           llvm::ArrayRef<z3::expr> Outputs);

  void set(unsigned Input, Bits128 Bits) {
    Values[Input] = Bits & Masks[Input];
  }
  void setOthers(Bits128 Bits);
  void run();
  /// A truth value is 0 or 1.
  Bits128 get(unsigned Output) const { return Values[Results[Output]]; }

  /// What is far slower than an addition. A product with a constant is not.
  enum Burden : uint8_t { Light, Multiplies, Divides };
  Burden Heaviest = Light;

private:
  struct Step {
    Z3_decl_kind Kind;
    uint32_t To, A, B, C;
    /// That of the operand A, and a shift.
    unsigned Width, Amount;
  };

  uint32_t addValue(unsigned Width, Bits128 Bits = 0);
  std::optional<uint32_t> add(const z3::expr &Term);
  std::optional<uint32_t> addOperation(const z3::expr &Term, unsigned Width);

  std::vector<Step> Steps;
  std::vector<Bits128> Values, Masks;
  std::vector<uint32_t> Results, Others;
  /// By the id of a term, while compiling.
  llvm::DenseMap<unsigned, uint32_t> Places;
};

} // namespace dagsel::prove
