// An exception table is a header, the ranges of calls, the actions, the types
// from last to first, and the filters. Actions and filters count their way from
// the end of the types. With an unwind index, a filter holds the types
// themselves in place of their numbers, and a relocation of the platform's
// choosing leads to each.

#include "Emit/UnwindTables.h"

#include "Emit/FunctionEncoder.h"
#include "dagsel/DebugInfo/Description.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel {

using namespace llvm::dwarf;
using llvm::ArrayRef;

namespace {

constexpr uint8_t Relative = uint8_t{DW_EH_PE_pcrel} | DW_EH_PE_sdata4;
/// By way of a cell, so that the tables need no relocation when they are
/// loaded.
constexpr uint8_t ThroughCell = Relative | DW_EH_PE_indirect;
constexpr unsigned Log2FieldSize = 2, FieldSize = 1 << Log2FieldSize;
/// Saved registers lie at multiples of this from the CFA.
constexpr int SlotFactor = -4;
/// DW_CFA_advance_loc, DW_CFA_offset and DW_CFA_restore hold an operand below
/// this in their own byte.
constexpr unsigned InlineLimit = 64;

using ByteList = FlatList<uint8_t>;

void putUnsigned(ByteList &Out, uint64_t Value) {
  for (; Value >= 0x80; Value >>= 7)
    Out.push_back(Value | 0x80);
  Out.push_back(Value);
}

void putSigned(ByteList &Out, int64_t Value) {
  std::array<uint8_t, 10> Bytes{};
  Out.append(Bytes.data(),
             Bytes.data() + llvm::encodeSLEB128(Value, Bytes.data()));
}

/// Appends the distance between two offsets in a function.
struct DistanceWriter {
  const ObjectFormat &Format;
  AnchorMaker Anchors;

  void put(Section &Out, uint32_t From, uint32_t To,
           unsigned Log2Size = Log2FieldSize) const {
    if (!Anchors || From == To)
      return Out.append(To - From, 1 << Log2Size);
    uint64_t At = Out.Bytes.size();
    Out.Fixups.push_back({At, 0, Anchors(To), Format.FirstAddFixup + Log2Size});
    Out.Fixups.push_back(
        {At, 0, Anchors(From), Format.FirstSubtractFixup + Log2Size});
    Out.append(0, 1 << Log2Size);
  }

  /// Code only ever shrinks, so the field stays large enough.
  void putAdvance(Section &Out, uint32_t From, uint32_t To) const {
    uint32_t Distance = To - From;
    if (Distance == 0)
      return;
    if (Distance < InlineLimit && !Anchors)
      return Out.Bytes.push_back(DW_CFA_advance_loc | Distance);
    unsigned Log2Size = Distance <= UINT8_MAX    ? 0
                        : Distance <= UINT16_MAX ? 1
                                                 : 2;
    Out.Bytes.push_back(DW_CFA_advance_loc1 + Log2Size);
    put(Out, From, To, Log2Size);
  }
};

void putColumn(ByteList &Out, uint8_t Short, uint8_t Long, unsigned Column) {
  if (Column < InlineLimit)
    return Out.push_back(Short | Column);
  Out.push_back(Long);
  putUnsigned(Out, Column);
}

void putRule(ByteList &Out, const UnwindMark &Mark) {
  switch (Mark.Role) {
  case UnwindMark::DefineCFA:
    Out.push_back(DW_CFA_def_cfa);
    putUnsigned(Out, Mark.Column);
    return putUnsigned(Out, Mark.Value);
  case UnwindMark::OffsetCFA:
    Out.push_back(DW_CFA_def_cfa_offset);
    return putUnsigned(Out, Mark.Value);
  case UnwindMark::Saved:
    putColumn(Out, DW_CFA_offset, DW_CFA_offset_extended, Mark.Column);
    return putUnsigned(Out, Mark.Value / SlotFactor);
  case UnwindMark::Restored:
    return putColumn(Out, DW_CFA_restore, DW_CFA_restore_extended, Mark.Column);
  case UnwindMark::SignatureToggled:
    return Out.push_back(DW_CFA_AARCH64_negate_ra_state);
  case UnwindMark::EndOfCalls:
    return;
  }
}

/// Pads the record that starts at `Start`, and fills in its length.
void endRecord(Section &Frames, size_t Start, unsigned Align) {
  Frames.Bytes.append(-Frames.Bytes.size() % Align, DW_CFA_nop);
  Frames.Size = Frames.Bytes.size();
  Frames.Log2Align = std::countr_zero(Align);
  writeNumber(&Frames.Bytes[Start], Frames.Size - Start - FieldSize, FieldSize,
              Frames.IsBigEndian);
}

/// It tells how far it is to the end of the types. With an unwind index those
/// are aligned, so the header is given a size that does not depend on that.
ByteList makeHeader(uint64_t BodySize, size_t NumTypes, bool IsIndexed) {
  if (!IsIndexed) {
    ByteList Header{DW_EH_PE_omit, ThroughCell};
    putUnsigned(Header, BodySize + FieldSize * NumTypes);
    return Header;
  }
  constexpr unsigned HeaderSize = 6;
  ByteList Header{DW_EH_PE_omit, DW_EH_PE_absptr};
  Header.resize(HeaderSize);
  uint64_t Types = llvm::alignTo(HeaderSize + BodySize, FieldSize);
  llvm::encodeULEB128(Types + FieldSize * NumTypes - HeaderSize, &Header[2],
                      /*PadTo=*/HeaderSize - 2);
  return Header;
}

/// The parts of an exception table that do not depend on the code.
struct Handlers {
  ByteList Actions, Filters;
  /// In place of `Filters`: the numbers of the types that follow the list.
  std::vector<uint32_t> FilteredTypes;
  /// By the number of an action: how a range of calls names it.
  std::vector<uint32_t> ActionCodes{0};

  Handlers(const ExceptionTable &Table, bool FiltersHoldTypes) {
    std::vector<int32_t> FilterCodes;
    for (const std::vector<uint32_t> &Filter : Table.Filters) {
      FilterCodes.push_back(
          -1 - static_cast<int32_t>(Filters.size() + FilteredTypes.size()));
      if (FiltersHoldTypes) {
        llvm::append_range(FilteredTypes, Filter);
        FilteredTypes.push_back(0);
        continue;
      }
      for (uint32_t Type : Filter)
        putUnsigned(Filters, Type);
      Filters.push_back(0);
    }
    for (const std::vector<int32_t> &Clauses : Table.Actions) {
      ActionCodes.push_back(Actions.size() + 1);
      for (const int32_t &Clause : Clauses) {
        putSigned(Actions, Clause < 0 ? FilterCodes[-1 - Clause] : Clause);
        // The distance from this byte to the next clause.
        Actions.push_back(&Clause == &Clauses.back() ? 0 : 1);
      }
    }
  }
};

} // namespace

bool usesDebugFrames(const Module &M, const ObjectFormat &Format) {
  return M.Debug && (Format.Index || M.Debug->HasOnlyDebugFrames);
}

uint32_t FrameTableWriter::getCommonRecord(Section &Frames,
                                           const MachineFunction &MF,
                                           ObjectSymbolId Personality) {
  for (const CommonRecord &Known : CommonRecords)
    if (Known.Personality == Personality &&
        Known.SignsWithKeyB == MF.Info.SignsWithKeyB)
      return Known.Offset;
  constexpr uint8_t Version = 1, CodeFactor = 1;
  const UnwindConvention &ABI = *MF.Unwinding;
  ByteList &Out = Frames.Bytes;
  uint32_t Start = Out.size();
  constexpr size_t WithFirstFunction = 128;
  Out.reserve(WithFirstFunction);
  CommonRecords.push_back({Personality, MF.Info.SignsWithKeyB, Start});
  Frames.append(0);
  Frames.append(DebugStart ? DW_CIE_ID : 0);
  Out.push_back(Version);
  if (!DebugStart)
    llvm::append_range(Out, llvm::StringRef(Personality ? "zPLR" : "zR"));
  if (!DebugStart && MF.Info.SignsWithKeyB)
    Out.push_back('B');
  Out.append({0, CodeFactor});
  putSigned(Out, SlotFactor);
  Out.push_back(ABI.ReturnAddressColumn);
  if (Personality) {
    Out.append({FieldSize + 3, ThroughCell});
    Frames.appendFixup(Personality);
    Out.append({Relative, Relative});
  } else if (!DebugStart) {
    Out.append({1, Relative});
  }
  uint16_t StackColumn = MF.Tables->Registers[ABI.StackPointer].DwarfNumber;
  putRule(Out, {0, UnwindMark::DefineCFA, StackColumn, ABI.PushedByCall});
  if (ABI.PushedByCall != 0)
    putRule(Out,
            {0, UnwindMark::Saved, ABI.ReturnAddressColumn, -ABI.PushedByCall});
  endRecord(Frames, Start, Format.PointerSize);
  return Start;
}

void FrameTableWriter::add(Section &Frames, const MachineFunction &MF,
                           const FunctionEncoder &Code, ObjectSymbolId Start,
                           ObjectSymbolId Personality, ObjectSymbolId Handlers,
                           AnchorMaker Anchors) {
  DistanceWriter Distances{Format, Anchors};
  uint32_t Common = getCommonRecord(Frames, MF, Personality);
  ByteList &Out = Frames.Bytes;
  size_t Record = Out.size();
  Frames.append(0);
  if (DebugStart) {
    Frames.appendFixup(DebugStart, FixupAbsolute32);
    Frames.Fixups.back().Addend = Common;
    Frames.appendFixup(Start,
                       FixupAbsolute8 + std::countr_zero(Format.PointerSize));
    Out.append(Format.PointerSize - FieldSize, 0);
    Distances.put(Frames, 0, Code.getSize(),
                  std::countr_zero(Format.PointerSize));
  } else {
    Frames.append(Out.size() - Common);
    Frames.appendFixup(Start);
    Distances.put(Frames, 0, Code.getSize());
    Out.push_back(Handlers ? FieldSize : 0);
  }
  if (Handlers)
    Frames.appendFixup(Handlers);
  uint32_t Reached = 0;
  for (auto [Number, Mark] : llvm::enumerate(MF.UnwindMarks)) {
    if (Mark.Role == UnwindMark::EndOfCalls)
      continue;
    uint32_t Offset = Code.getMarkOffset(Number);
    Distances.putAdvance(Frames, Reached, Offset);
    Reached = Offset;
    putRule(Out, Mark);
  }
  endRecord(Frames, Record, Format.PointerSize);
}

void writeExceptionTable(Section &Out, const MachineFunction &MF,
                         const FunctionEncoder &Code,
                         const ObjectFormat &Format,
                         ArrayRef<ObjectSymbolId> Types, AnchorMaker Anchors) {
  Handlers Parts(*MF.Info.Exceptions, Format.Index != nullptr);
  Section Ranges;
  // A linker cannot fill in a LEB128.
  auto PutDistance = [&](uint32_t From, uint32_t To) {
    if (Anchors)
      DistanceWriter{Format, Anchors}.put(Ranges, From, To);
    else
      putUnsigned(Ranges.Bytes, To - From);
  };
  uint32_t Start = 0;
  for (auto [Number, Mark] : llvm::enumerate(MF.UnwindMarks)) {
    if (Mark.Role != UnwindMark::EndOfCalls)
      continue;
    uint32_t End = Code.getMarkOffset(Number);
    PutDistance(0, Start);
    PutDistance(Start, End);
    PutDistance(
        0, Mark.Pad == UnwindMark::NoPad ? 0 : Code.getBlockOffset(Mark.Pad));
    putUnsigned(Ranges.Bytes, Parts.ActionCodes[Mark.Value]);
    Start = End;
  }

  ByteList Head;
  Head.push_back(Anchors ? DW_EH_PE_udata4 : DW_EH_PE_uleb128);
  putUnsigned(Head, Ranges.Bytes.size());
  Out.Bytes.append(
      makeHeader(Head.size() + Ranges.Bytes.size() + Parts.Actions.size(),
                 Types.size(), Format.Index != nullptr));
  Out.Bytes.append(Head);
  for (Fixup Field : Ranges.Fixups) {
    Field.Offset += Out.Bytes.size();
    Out.Fixups.push_back(Field);
  }
  Out.Bytes.append(Ranges.Bytes);
  Out.Bytes.append(Parts.Actions);
  FixupKind Kind = FixupRelative32;
  if (Format.Index) {
    Out.Bytes.append(-Out.Bytes.size() % FieldSize, 0);
    Kind = Format.Index->TypeFixup;
  }
  for (ObjectSymbolId Type : llvm::reverse(Types))
    Out.appendFixup(Type, Kind);
  for (uint32_t Number : Parts.FilteredTypes)
    Out.appendFixup(Number == 0 ? 0 : Types[Number - 1], Kind);
  Out.Bytes.append(Parts.Filters);
  Out.Size = Out.Bytes.size();
}

UnwindPrinter::UnwindPrinter(const MachineFunction &MF,
                             const ObjectFormat &Format,
                             unsigned FunctionNumber, AsmNames &Names,
                             llvm::raw_ostream &Out)
    : MF(MF), Index(Format.Index), FunctionNumber(FunctionNumber), Names(Names),
      Out(Out), Pending(MF.UnwindMarks) {}

std::string UnwindPrinter::getCellLabel(SymbolId Id) {
  return ".Lcell" + std::to_string(index(Id));
}

std::string UnwindPrinter::getLabel(llvm::StringRef Kind,
                                    unsigned Number) const {
  return (".L" + Kind + llvm::Twine(FunctionNumber) + "_" + llvm::Twine(Number))
      .str();
}

void UnwindPrinter::beginFunction() {
  if (Index)
    Out << "\t.fnstart\n";
  if (MF.needsFrameMarks()) {
    Out << "\t.cfi_startproc\n"
        << (MF.Info.SignsWithKeyB ? "\t.cfi_b_key_frame\n" : "");
    if (MF.Info.Exceptions && !Index)
      Out << "\t.cfi_personality " << unsigned{ThroughCell} << ", "
          << getCellLabel(MF.Info.Exceptions->Personality) << "\n\t.cfi_lsda "
          << unsigned{Relative} << ", " << getLabel("table") << '\n';
  }
  if (MF.Info.Exceptions)
    Out << getLabel("calls") << ":\n";
}

void UnwindPrinter::print(const UnwindMark &Mark) {
  switch (Mark.Role) {
  case UnwindMark::DefineCFA:
    Out << "\t.cfi_def_cfa " << Mark.Column << ", " << Mark.Value;
    break;
  case UnwindMark::OffsetCFA:
    Out << "\t.cfi_def_cfa_offset " << Mark.Value;
    break;
  case UnwindMark::Saved:
    Out << "\t.cfi_offset " << Mark.Column << ", " << Mark.Value;
    break;
  case UnwindMark::Restored:
    Out << "\t.cfi_restore " << Mark.Column;
    break;
  case UnwindMark::SignatureToggled:
    Out << "\t.cfi_negate_ra_state";
    break;
  case UnwindMark::EndOfCalls:
    Out << getLabel("calls", ++NumRanges) << ':';
    break;
  }
  Out << '\n';
}

void UnwindPrinter::beforeInstruction() {
  for (; !Pending.empty() && Pending.front().Position == Position;
       Pending = Pending.drop_front())
    print(Pending.front());
  ++Position;
}

void UnwindPrinter::printIndexEntry() {
  llvm::SmallVector<uint8_t, 16> Steps;
  if (MF.needsUnwindTable())
    Index->EncodeSteps(MF, Steps);
  else
    Out << "\t.cantunwind\n";
  if (!Steps.empty()) {
    Out << "\t.unwind_raw 0";
    for (unsigned Step : Steps)
      Out << ", " << Step;
    Out << '\n';
  }
  if (MF.Info.Exceptions) {
    Out << "\t.personality ";
    Names.print(MachineOperand::symbol(MF.Info.Exceptions->Personality));
    Out << "\n\t.handlerdata\n";
    printExceptionTable();
  }
  Out << "\t.fnend\n";
}

void UnwindPrinter::endFunction() {
  beforeInstruction();
  if (MF.needsFrameMarks())
    Out << "\t.cfi_endproc\n";
  if (Index)
    printIndexEntry();
}

void UnwindPrinter::printType(SymbolId Type) {
  Out << "\t.long\t";
  if (Type == SymbolId::None) {
    Out << 0;
  } else if (Index) {
    Names.print(MachineOperand::symbol(Type));
    Out << Index->TypeSuffix;
  } else {
    Out << getCellLabel(Type) << "-.";
  }
  Out << '\n';
}

void UnwindPrinter::printExceptionTable() {
  const ExceptionTable &Table = *MF.Info.Exceptions;
  Handlers Parts(Table, Index != nullptr);
  auto PrintBytes = [&](ArrayRef<uint8_t> Bytes) {
    for (unsigned Byte : Bytes)
      Out << "\t.byte\t" << Byte << '\n';
  };
  // Where the linker may shorten code, the assembler takes no distance as a
  // LEB128. So the fields are words, and the lengths are counted here.
  std::vector<UnwindMark> Ranges;
  uint64_t RangesSize = 0;
  for (const UnwindMark &Mark : MF.UnwindMarks)
    if (Mark.Role == UnwindMark::EndOfCalls) {
      Ranges.push_back(Mark);
      RangesSize +=
          3 * FieldSize + llvm::getULEB128Size(Parts.ActionCodes[Mark.Value]);
    }
  ByteList Body{DW_EH_PE_udata4};
  putUnsigned(Body, RangesSize);

  Out << getLabel("table") << ":\n";
  PrintBytes(makeHeader(Body.size() + RangesSize + Parts.Actions.size(),
                        Table.Types.size(), Index != nullptr));
  PrintBytes(Body);
  for (auto [Number, Mark] : llvm::enumerate(Ranges)) {
    std::string Start = getLabel("calls", Number);
    Out << "\t.long\t" << Start << '-' << getLabel("calls") << ", "
        << getLabel("calls", Number + 1) << '-' << Start << ", ";
    if (Mark.Pad == UnwindMark::NoPad) {
      Out << 0;
    } else {
      Names.print(MachineOperand::indexed(MachineOperand::Block, Mark.Pad));
      Out << '-' << getLabel("calls");
    }
    Out << "\n\t.uleb128 " << Parts.ActionCodes[Mark.Value] << '\n';
  }
  PrintBytes(Parts.Actions);
  if (Index)
    Out << "\t.p2align\t" << Log2FieldSize << '\n';
  for (SymbolId Type : llvm::reverse(Table.Types))
    printType(Type);
  for (uint32_t Number : Parts.FilteredTypes)
    printType(Number == 0 ? SymbolId::None : Table.Types[Number - 1]);
  PrintBytes(Parts.Filters);
}

} // namespace dagsel
