// -gen-load-store: the LoadStoreTables of a target that includes LoadStore.td.

#include "Output.h"
#include "dagsel/Patterns/TargetModel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/TableGen/Error.h"
#include "llvm/TableGen/Record.h"
#include "llvm/TableGen/TableGenBackend.h"

using namespace llvm;
using namespace dagsel;
using namespace dagsel::tblgen;

namespace {

class LoadStoreEmitter {
public:
  explicit LoadStoreEmitter(const RecordKeeper &Records) : Target(Records) {}

  void run(raw_ostream &OS) {
    emitSourceFileHeader("Moves, frames and object format", OS);
    OS << "namespace dagsel::" << Target.Name << " {\n";
    checkConvention();
    writeFeatures(OS);
    writeMoves(OS);
    writeInstrTables(OS);
    std::string Elf = HasOwnCode ? "" : writeElf(OS);
    OS << "extern constinit const LoadStoreTables Tables{\n  &Lowering, "
          "&Machine, "
          "&Matcher, "
       << Target.Modes[0].Bits / 8 << ",\n  {" << listFrameInstrs() << "},\n  {"
       << Elf << "},\n  FeatureDescs, MovesOf, ReachOf, InverseOf, "
       << toStringRef(hasTargetBit(Target.Records, "IsBigEndian")) << ", "
       << toStringRef(hasTargetBit(Target.Records, "TrapsOnMisalignedAccess"))
       << "};\n} // namespace dagsel::" << Target.Name << "\n";
  }

private:
  const Record *soleRecord(StringRef Class) const {
    auto All = Target.Records.getAllDerivedDefinitionsIfDefined(Class);
    if (All.size() != 1)
      PrintFatalError("a load-store target must define exactly one " + Class);
    return All[0];
  }

  void checkConvention() const {
    const Record *Def = Target.Conventions[0];
    if (!Def)
      PrintFatalError("a load-store target must define a CallingConvention");
    for (StringRef Field : {"ReturnAddress", "Scratch"})
      if (!HasOwnCode && Def->isValueUnset(Field))
        PrintFatalError(Def, "a load-store target needs a " + Field);
  }

  void requireReach(const Record *Instr) const {
    if (!HasOwnCode && !Instr->isSubClassOf("Reach"))
      PrintFatalError(Instr, "'" + Instr->getName() + "' needs a Reach");
  }

  void writeFeatures(raw_ostream &OS) const {
    writeArray(OS, "FeatureDesc", "FeatureDescs", Target.Features,
               [&](const Record *Feature) {
                 OS << "{" << quoted(Feature->getValueAsString("Name")) << ", "
                    << hex(Target.maskOf(Feature)) << "}";
               });
  }

  void writeMoves(raw_ostream &OS) const {
    std::vector<const Record *> All = definitionsOf(Target.Records, "Moves");
    writeArray(OS, "Moves", "MovesOf", Target.RegClasses,
               [&](const RegClassModel &Class) {
                 auto Found = find_if(All, [&](const Record *Def) {
                   return is_contained(Def->getValueAsListOfDefs("Classes"),
                                       Class.Def);
                 });
                 if (!Class.Def->getValueAsBit("isAllocatable")) {
                   OS << "{}";
                   return;
                 }
                 if (Found == All.end())
                   PrintFatalError(
                       Class.Def,
                       "no Moves record says how to copy and spill '" +
                           Class.Def->getName() + "'");
                 OS << "{" << (*Found)->getValueAsDef("Copy")->getName();
                 for (StringRef Field : {"Load", "Store"}) {
                   requireReach((*Found)->getValueAsDef(Field));
                   OS << ", " << (*Found)->getValueAsDef(Field)->getName();
                 }
                 OS << "}";
               });
  }

  void writeInstrTables(raw_ostream &OS) const {
    writeArray(
        OS, "ImmediateRange", "ReachOf", Target.Instrs,
        [&](const InstrModel &Instr) {
          const Record *Def = Instr.Def;
          if (!Def->getValueAsString("MemoryForm").empty())
            PrintFatalError(Def, "a load-store target can have no MemoryForm");
          if (!Def->getValueAsBit("isMeta") &&
              any_of(Instr.Slots, [](const OperandDesc &Slot) {
                return Slot.Role == OperandDesc::Target;
              })) {
            requireReach(Def);
            if (Def->getValueAsInt("Size") == 0)
              PrintFatalError(Def, "'" + Def->getName() + "' needs a Size");
          }
          writeRange(OS, Instr.Reach);
        });
    writeArray(
        OS, "uint16_t", "InverseOf", Target.Instrs,
        [&](const InstrModel &Instr) {
          StringRef Name = Instr.Def->isSubClassOf("InvertsTo")
                               ? Instr.Def->getValueAsString("InverseForm")
                               : "INVALID";
          if (const Record *Inverse = Target.Records.getDef(Name);
              !Inverse || !Inverse->isSubClassOf("Instruction"))
            PrintFatalError(Instr.Def, "'" + Name + "' is not an instruction");
          OS << Name;
        });
  }

  void writeAddendWriter(raw_ostream &OS) const {
    OS << "static bool writeAddend([[maybe_unused]] FixupKind Kind, int64_t "
          "Addend, [[maybe_unused]] uint8_t *Field) {\n";
    for (const Record *Kind : definitionsOf(Target.Records, "AddendField")) {
      int64_t Width = Kind->getValueAsInt("AddendWidth"),
              From = Kind->getValueAsInt("AddendFrom");
      if (!Kind->isSubClassOf("FixupKind") || Width < 1 || Width > 32 ||
          From < 0 || From > 63)
        PrintFatalError(Kind, "an AddendField belongs on a FixupKind, and has "
                              "1 to 32 of the addend's 64 bits");
      OS << "  if (Kind == " << Kind->getName() << ")\n    return AddendField{"
         << Width << ", " << From << ", " << Kind->getValueAsInt("AddendBias")
         << ", " << toStringRef(Kind->getValueAsBit("IsAddendPart")) << ", "
         << toStringRef(hasTargetBit(Target.Records, "HasBigEndianCode"))
         << "}.write(Addend, Field);\n";
    }
    OS << "  return Addend == 0;\n}\n";
  }

  /// Writes its lists, and returns the initializers of its fields.
  std::string writeElf(raw_ostream &OS) const {
    const Record *Def = soleRecord("ElfFormat");
    if (Def->getValueAsListOfInts("Nop").empty())
      PrintFatalError(Def, "Nop needs at least one byte");
    writeArray(OS, "uint8_t", "Nop", Def->getValueAsListOfInts("Nop"),
               [&](int64_t Value) { OS << Value; });
    bool InPlace = Def->getValueAsBit("AddendsInPlace");
    if (InPlace)
      writeAddendWriter(OS);
    return (Twine(Def->getValueAsInt("Machine")) + ", " +
            Twine(Def->getValueAsInt("Log2FunctionAlign")) + ", Fixups, Nop, " +
            Twine(Def->getValueAsInt("Flags")) +
            (InPlace ? ", writeAddend, " : ", nullptr, ") +
            quoted(Def->getValueAsString("AsmPreamble")))
        .str();
  }

  std::string listFrameInstrs() const {
    const Record *Def =
        soleRecord(HasOwnCode ? "OwnFramesAndEncoder" : "FrameInstructions");
    if (!Target.Records.getDef("FRAME_ADDRESS"))
      PrintFatalError(
          Def, "a load-store target needs `defm \"\" : FrameOperations<...>`");
    if (HasOwnCode)
      return "INVALID, INVALID, INVALID, INVALID, " +
             Def->getValueAsDef("Jump")->getName().str() + ", FRAME_ADDRESS";
    requireReach(Def->getValueAsDef("AddImmediate"));
    std::string Names;
    for (StringRef Field :
         {"AddImmediate", "LoadImmediate", "Add", "And", "Jump"})
      Names += Def->getValueAsDef(Field)->getName().str() + ", ";
    return Names + "FRAME_ADDRESS";
  }

  TargetModel Target;
  bool HasOwnCode =
      !definitionsOf(Target.Records, "OwnFramesAndEncoder").empty();
};

} // namespace

void tblgen::emitLoadStore(const RecordKeeper &Records, raw_ostream &OS) {
  LoadStoreEmitter(Records).run(OS);
}

static Generator<emitLoadStore>
    Option("gen-load-store", "Generate the move, frame and ELF tables");
