// A table of lines is a program for a small machine, with one sequence for each
// function.

#include "DebugInfo/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/LEB128.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

/// A special opcode adds a row, and moves by one of these numbers of lines.
static constexpr int LineBase = -5, LineRange = 14;
static constexpr uint8_t FirstSpecial = 13;

static void putExtended(Section &To, uint8_t Code, unsigned OperandSize) {
  To.Bytes.append({0, static_cast<uint8_t>(1 + OperandSize), Code});
}

static void putRow(Section &To, uint32_t Bytes, int64_t NumLines) {
  if (NumLines < LineBase || NumLines >= LineBase + LineRange) {
    To.Bytes.push_back(DW_LNS_advance_line);
    putSigned(To, std::exchange(NumLines, 0));
  }
  uint64_t Special = FirstSpecial + NumLines - LineBase;
  if (Special + uint64_t{Bytes} * LineRange > UINT8_MAX) {
    To.Bytes.push_back(DW_LNS_advance_pc);
    putUnsigned(To, std::exchange(Bytes, 0));
  }
  To.Bytes.push_back(Special + Bytes * LineRange);
}

/// Moves over code that the linker may shorten.
static void putLinkedAdvance(Output &Out, Section &To, uint32_t Number,
                             Extent Over) {
  const WrittenFunction &Function = Out.Functions[Number];
  if (Function.getOffset(Over.End) - Function.getOffset(Over.Begin) >
      UINT16_MAX) {
    putExtended(To, DW_LNE_set_address, Out.Options.AddressSize);
    return Out.putAddress(To, Number, Over.End);
  }
  To.Bytes.push_back(DW_LNS_fixed_advance_pc);
  Out.putDistance(To, Number, Over, sizeof(uint16_t));
}

static void putSequence(Output &Out, Section &To, uint32_t Number,
                        FileTable &Files) {
  const WrittenFunction &Function = Out.Functions[Number];
  putExtended(To, DW_LNE_set_address, Out.Options.AddressSize);
  Out.putAddress(To, Number, 0);

  Code::Row Last{.Source = {.Line = 1}, .IsStatement = true};
  uint32_t File = 1;
  auto PutChange = [&](uint8_t Code, uint32_t &Now, uint32_t Wanted) {
    if (std::exchange(Now, Wanted) == Wanted)
      return;
    To.Bytes.push_back(Code);
    putUnsigned(To, Wanted);
  };
  for (const Code::Row &Row : Function.Body->Rows) {
    if (Row.Source.File != Last.Source.File)
      PutChange(DW_LNS_set_file, File,
                Files.getNumber(Out.Declared.describeFile(Row.Source.File)));
    PutChange(DW_LNS_set_column, Last.Source.Column, Row.Source.Column);
    if (uint32_t Discriminator = Row.Source.Discriminator) {
      putExtended(To, DW_LNE_set_discriminator,
                  llvm::getULEB128Size(Discriminator));
      putUnsigned(To, Discriminator);
    }
    if (Row.IsStatement != Last.IsStatement)
      To.Bytes.push_back(DW_LNS_negate_stmt);
    if (Row.EndsPrologue)
      To.Bytes.push_back(DW_LNS_set_prologue_end);
    if (Function.hasCutIn({Last.At, Row.At}))
      putLinkedAdvance(Out, To, Number,
                       {std::exchange(Last.At, Row.At), Row.At});
    putRow(To, Function.getOffset(Row.At) - Function.getOffset(Last.At),
           int64_t{Row.Source.Line} - Last.Source.Line);
    Last = Row;
  }
  if (Extent Rest{Last.At, Function.Body->End}; Function.hasCutIn(Rest)) {
    putLinkedAdvance(Out, To, Number, Rest);
  } else {
    To.Bytes.push_back(DW_LNS_advance_pc);
    putUnsigned(To, Function.Offsets.back() - Function.getOffset(Last.At));
  }
  putExtended(To, DW_LNE_end_sequence, 0);
}

/// Each name has its directory in it, so there is only that of the unit.
static void putFiles(Output &Out, Section &To, const Unit &Own,
                     std::vector<FileId> Files) {
  const Description &D = Out.Declared;
  if (!Out.isVersion5()) {
    To.Bytes.push_back(0);
    for (FileId Each : Files) {
      putString(To, D.getPath(Each, Own));
      To.Bytes.append({0, 0, 0});
    }
    return To.Bytes.push_back(0);
  }
  To.Bytes.append({1, DW_LNCT_path, DW_FORM_string, 1});
  putString(To, D.Files[Own.Source].Directory);

  constexpr size_t MD5Digits = 32;
  Files.insert(Files.begin(), Own.Source);
  bool HasSums = llvm::all_of(Files, [&](FileId Each) {
    return D.Files[Each].MD5.size() == MD5Digits;
  });
  To.Bytes.append({static_cast<uint8_t>(2 + HasSums), DW_LNCT_path,
                   DW_FORM_string, DW_LNCT_directory_index, DW_FORM_data1});
  if (HasSums)
    To.Bytes.append({DW_LNCT_MD5, DW_FORM_data16});
  putUnsigned(To, Files.size());
  for (FileId Each : Files) {
    putString(To, D.getPath(Each, Own));
    To.Bytes.push_back(0);
    if (HasSums)
      llvm::append_range(To.Bytes, llvm::fromHex(D.Files[Each].MD5));
  }
}

uint32_t writeLines(Output &Out, uint32_t Unit,
                    llvm::ArrayRef<uint32_t> Functions) {
  Section Program;
  Program.IsBigEndian = Out.Options.IsBigEndian;
  for (uint32_t Each : Functions)
    putSequence(Out, Program, Each, Out.getFiles(Unit));

  Section &To = Out.All[Lines];
  uint32_t Start = To.Bytes.size();
  Out.beginTable(To, /*HasAddresses=*/true);
  if (!Out.isVersion5())
    To.Bytes.pop_back_n(2);
  size_t Header = To.Bytes.size();
  putFixed(To, 0, 4);
  // An instruction is one operation of at least a byte, and a row starts out as
  // a statement. Then the number of operands of each standard opcode follows.
  To.Bytes.append(
      {1, 1, 1, static_cast<uint8_t>(LineBase), LineRange, FirstSpecial});
  To.Bytes.append({0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1});
  putFiles(Out, To, Out.Declared.Units[Unit], Out.getFiles(Unit).Files);
  endTable(To, Header);
  putSection(To, Program);
  endTable(To, Start);
  return Start;
}

} // namespace dagsel::debug
