#include "ConventionEmitter.h"

#include "Output.h"
#include "dagsel/Patterns/TargetModel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"

using namespace llvm;

namespace dagsel::tblgen {

static StringRef getRegisterName(const Record *Def, StringRef Field) {
  return Def->isValueUnset(Field) ? "NoRegister"
                                  : Def->getValueAsDef(Field)->getName();
}

/// Writes an array for each of the fields, and returns their names.
static std::string writeRegisterLists(const Record *Def, size_t Id,
                                      ArrayRef<StringRef> Fields,
                                      raw_ostream &OS) {
  std::string Names;
  for (StringRef Field : Fields) {
    std::string Name = (Field + Twine(Id)).str();
    writeArray(OS, "PhysReg", Name, Def->getValueAsListOfDefs(Field),
               [&](const Record *Reg) { OS << Reg->getName(); });
    Names += Name + ", ";
  }
  return Names;
}

static RegUnitMask getAllocatableUnits(const TargetModel &Target) {
  RegUnitMask Units = 0;
  for (const RegClassModel &Class : Target.RegClasses)
    if (Class.Def->getValueAsBit("isAllocatable"))
      Units |= Class.Units;
  return Units;
}

static RegUnitMask getListedUnits(const TargetModel &Target, const Record *Def,
                                  ArrayRef<StringRef> Fields) {
  RegUnitMask Units = 0;
  for (StringRef Field : Fields)
    Units |= Target.unitsOf(Def->getValueAsListOfDefs(Field));
  return Units;
}

static RegUnitMask getSavedUnits(const TargetModel &Target, const Record *Def) {
  return getListedUnits(Target, Def, {"CalleeSaved", "CalleeSavedFloats"});
}

/// The callee must keep all that the caller promises to, and the epilogue must
/// overwrite neither an argument nor the callee's address.
static bool allowsTailCall(const TargetModel &Target, const Record *Caller,
                           const Record *Callee) {
  RegUnitMask Passed =
      getListedUnits(Target, Callee, {"IntegerArguments", "FloatArguments"}) |
      Target.unitsOf(Callee, "StructReturn") |
      Target.unitsOf(Callee, "StaticChain") |
      Target.unitsOf(Caller, "JumpRegister");
  RegUnitMask Safe = getSavedUnits(Target, Callee) & ~Passed;
  if (Caller->isValueUnset("JumpRegister"))
    Safe = Safe & getSavedUnits(Target, Target.Conventions[0]);
  return (getSavedUnits(Target, Caller) & ~Safe) == 0;
}

static int64_t getPushedByCall(const Record *Def) {
  return Def->isValueUnset("ReturnAddress")
             ? Def->getValueAsDef("SavedAs")->getValueAsInt("Size")
             : 0;
}

void writeCallingConventions(const TargetModel &Target, raw_ostream &OS) {
  const Record *C = Target.Conventions[0];
  std::vector<std::string> Rows(NumCallConvs);
  // A convention that is refused gets C's places, so that lowering can go on.
  for (size_t Id = 0; C && Id != NumCallConvs; ++Id) {
    const Record *Def = Target.Conventions[Id] ? Target.Conventions[Id] : C;
    raw_string_ostream Row(Rows[Id]);
    Row << writeRegisterLists(Def, Id,
                              {"IntegerArguments", "IntegerResults",
                               "FloatArguments", "FloatResults",
                               "NarrowArguments"},
                              OS);
    for (StringRef Field :
         {"StructReturn", "StructResult", "StaticChain", "JumpRegister"})
      Row << getRegisterName(Def, Field) << ", ";
    for (StringRef Field :
         {"FloatsUseIntegerRegisters", "PairsStartEven",
          "VariadicPairsStartEven", "SplitsValues", "PopsArguments",
          "AllowsVariadic", "SharesPositions", "CopiesLongValues"})
      Row << toStringRef(Def->getValueAsBit(Field)) << ", ";
    Row << getPushedByCall(Def) << ", ";
    uint32_t Barred = 0;
    for (auto [Bit, Callee] : enumerate(Target.Conventions))
      if (Callee && !allowsTailCall(Target, Def, Callee))
        Barred |= 1U << Bit;
    Row << toStringRef(!Target.Conventions[Id]) << ", " << hex(Barred);
    for (StringRef Field :
         {"SplitsByVal", "OnlyLeadingFloats", "InRegFillsFromTop"})
      Row << ", " << toStringRef(Def->getValueAsBit(Field));
    Row << ", " << Def->getValueAsInt("ReservedArgumentBytes");
  }
  writeArray(OS, "CallingConvention", "Conventions", Rows,
             [&](StringRef Row) { OS << "{" << Row << "}"; });
  OS << "constexpr uint8_t StackAlignment = "
     << (C ? C->getValueAsInt("StackAlignment") : 1) << ";\n";
}

static void checkArgumentFields(const TargetModel &Target, const Record *Def) {
  std::vector<const Record *> Integers =
      Def->getValueAsListOfDefs("IntegerArguments");
  int64_t Word = Def->getValueAsDef("SavedAs")->getValueAsInt("Size");
  int64_t Reserved = Def->getValueAsInt("ReservedArgumentBytes");
  if (Reserved != 0 && (Reserved < Word * std::ssize(Integers) ||
                        Reserved % Word != 0 || Reserved > UINT16_MAX))
    PrintError(Def, "ReservedArgumentBytes must be whole words, at least one "
                    "for each of the IntegerArguments, and less than 64 KiB");
  if (Def->getValueAsBit("OnlyLeadingFloats") &&
      (!Def->getValueAsBit("PairsStartEven") ||
       !Def->getValueAsBit("VariadicPairsStartEven") || Integers.size() % 2))
    PrintError(Def, "OnlyLeadingFloats needs pairs that start even, and an "
                    "even number of IntegerArguments");
  if (Def->getValueAsBit("SplitsByVal") &&
      std::ranges::search(Target.Registers, Integers, {}, &RegisterModel::Def)
          .empty())
    PrintError(Def, "SplitsByVal needs IntegerArguments that are defined one "
                    "after another");
}

static void checkFrameFields(const TargetModel &Target, const Record *Def) {
  const Record *C = Target.Conventions[0];
  for (StringRef Field :
       {"SavedAs", "StackPointer", "StackAlignment", "ReturnAddress",
        "FramePointer", "FramePointerBias", "BasePointer", "OffsetsReachOnlyUp",
        "Scratch", "MaxFrameSize", "ExceptionRegister", "SelectorRegister",
        "ReturnAddressColumn", "DescribesBodyOnly"})
    if (Def->getValueInit(Field) != C->getValueInit(Field))
      PrintError(Def, "the " + Field + " must be the same as for 'ccc'");
  for (StringRef Field : {"StackPointer", "Scratch"})
    for (const RegClassModel &Class : Target.RegClasses)
      if (Class.Def->getValueAsBit("isAllocatable") &&
          Class.Units & Target.unitsOf(Def, Field))
        PrintError(Def, "the " + Field + " must not be in '" +
                            Class.Def->getName() + "'");
  // Nothing saves these two around a call. Few frames have a base pointer, and
  // those are refused a call that loses it.
  for (StringRef Field : {"FramePointer", "BasePointer"})
    if ((Def == C || Field == "FramePointer") &&
        (Target.unitsOf(Def, Field) & Target.getClobbers(Def)) != 0)
      PrintError(Def, "the " + Field + " must be among the CalleeSaved");
}

void writeFrameConvention(const TargetModel &Target, raw_ostream &OS) {
  const Record *C = Target.Conventions[0];
  if (!C) {
    OS << "constexpr FrameConvention Frames{};\n";
    return;
  }
  std::string Saves;
  raw_string_ostream Rows(Saves);
  for (auto [Id, Def] : enumerate(Target.Conventions)) {
    Rows << "\n  {";
    if (Def) {
      if (!is_contained(ArrayRef(Target.Conventions).take_front(Id), Def)) {
        checkArgumentFields(Target, Def);
        checkFrameFields(Target, Def);
      }
      Rows << writeRegisterLists(Def, Id, {"CalleeSaved", "CalleeSavedFloats"},
                                 OS)
           << Def->getValueAsDef("FloatsSavedAs")->getName() << "RegClass, "
           << spellUnits(getSavedUnits(Target, Def) |
                         (Target.unitsOf(Def, "ReturnAddress") &
                          getAllocatableUnits(Target)))
           << ", " << spellUnits(Target.getClobbers(Def)) << ", "
           << spellUnits(getSavedUnits(Target, Def) &
                         ~getAllocatableUnits(Target));
    }
    Rows << "},";
  }

  const Record *PointerClass = C->getValueAsDef("SavedAs");
  OS << "constexpr FrameConvention Frames{\n  {.StackPointer = "
     << getRegisterName(C, "StackPointer") << ", .ReturnAddressColumn = "
     << (C->getValueAsInt("ReturnAddressColumn") & UINT8_MAX)
     << ", .PushedByCall = " << getPushedByCall(C);
  for (StringRef Field : {"ExceptionRegister", "SelectorRegister"})
    OS << ", ." << Field << " = " << getRegisterName(C, Field);
  OS << ", .PointerClass = " << PointerClass->getName()
     << "RegClass, .DescribesBodyOnly = "
     << toStringRef(C->getValueAsBit("DescribesBodyOnly")) << "},\n  ";
  for (StringRef Field :
       {"ReturnAddress", "FramePointer", "BasePointer", "Scratch"})
    OS << getRegisterName(C, Field) << ", ";
  OS << C->getValueAsInt("StackAlignment") << ", "
     << C->getValueAsInt("FramePointerBias") << ", "
     << toStringRef(C->getValueAsBit("OffsetsReachOnlyUp")) << ", "
     << C->getValueAsInt("MaxFrameSize")
     << (Target.Records.getDef("STACK_SAVE") ? ", STACK_SAVE, STACK_RESTORE"
                                             : ", INVALID, INVALID")
     << ", {{" << Saves << "}}};\n";
}

} // namespace dagsel::tblgen
