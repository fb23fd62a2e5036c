// The calculator's own machine IR, its allocator and its interpreter. Nothing
// here or in Bytecode.cpp comes from dagsel.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <span>
#include <vector>

namespace calc {

// clang-format off
enum class Op : uint8_t {
  Arg, Const, Move, Add, AddImm, Sub, Mul, MulAdd, Shl, Shr, Sar, And, Or, Xor,
  Eq, Lt, Ltu, Select, Jump, JumpIfZero, JumpIfNotZero, Return, Trap
};
// clang-format on

struct Instr {
  Op Code;
  /// The result first, if there is one.
  std::vector<uint32_t> Slots{};
  /// A constant, the number of an argument, or the position to jump to.
  int64_t Imm = 0;

  bool isJump() const { return Code >= Op::Jump && Code <= Op::JumpIfNotZero; }
};

struct Program {
  /// Lets values share a slot if they are never live together. The code must be
  /// in reverse postorder.
  void allocate();
  void print(std::ostream &OS) const;
  /// Returns nothing if it traps.
  std::optional<uint64_t> run(std::span<const uint64_t> Args) const;

  std::vector<Instr> Code;
  uint32_t NumSlots = 0;
};

} // namespace calc
