// One instruction, with what its semantics say of any operands.
#pragma once

#include "Sampler.h"
#include "StageLayout.h"

#include "Prove/Instructions.h"
#include "dagsel/Machine/MachineFunction.h"

namespace dagsel::prove {

class Subject {
public:
  Subject(const Description &Desc, const tblgen::InstrModel &Instr,
          const StageLayout &Places, Sampler &Random);

  /// Draws operands that meet the requirements and appends the instruction to
  /// `MF`, or fails to. The trial lacks only its code.
  std::optional<Trial> draw(unsigned Kind, MachineFunction &MF);

private:
  void makeSlots();
  z3::expr evaluate(const z3::expr &Term, bool UnknownBit = false) const;
  z3::model makeModel(bool UnknownBit) const;
  bool isValid() const { return evaluate(Requirements).is_true(); }
  std::optional<size_t> findInput(const z3::expr &Term) const;
  bool isImmediate(size_t Input) const;
  void vary(size_t Input, unsigned Kind);
  bool steer(const z3::expr &Address, uint64_t Wanted);
  std::vector<PhysReg> chooseRegisters();
  void shareWithUse(std::vector<PhysReg> &Registers);
  Stage makeStart(llvm::ArrayRef<PhysReg> Registers);
  Stage predict(Stage Image, llvm::ArrayRef<PhysReg> Registers,
                bool UnknownBit) const;

  const Description &Desc;
  const StageLayout &Places;
  const tblgen::TargetModel &Target;
  const tblgen::InstrModel &Instr;
  Sampler &Random;
  Query Q;
  State Machine;
  std::vector<Value> Slots;
  std::vector<z3::expr> Defs, Words;
  z3::expr Requirements;
  /// A numeral for each of Q.Inputs, or none if the requirements cannot be met.
  std::vector<z3::expr> Values;
};

} // namespace dagsel::prove
