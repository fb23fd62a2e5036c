#include "DebugInfo/Output.h"

#include "llvm/Support/LEB128.h"

namespace dagsel::debug {

using namespace llvm::dwarf;

void putSigned(Section &To, int64_t Value) {
  std::array<uint8_t, 10> Bytes{};
  To.Bytes.append(Bytes.data(),
                  Bytes.data() + llvm::encodeSLEB128(Value, Bytes.data()));
}

void putString(Section &To, llvm::StringRef Text) {
  Text = Text.take_front(Text.find('\0'));
  To.Bytes.append(Text.bytes_begin(), Text.bytes_end());
  To.Bytes.push_back(0);
}

void putField(Section &To, Field Added) {
  Added.At = To.Bytes.size();
  To.Fields.push_back(Added);
  To.Bytes.append(std::max<size_t>(Added.Size, 1), 0);
}

void putSection(Section &To, const Section &From) {
  for (Field Each : From.Fields) {
    Each.At += To.Bytes.size();
    To.Fields.push_back(Each);
  }
  To.Bytes.append(From.Bytes);
}

Output::Output(Description &Declared, llvm::ArrayRef<WrittenFunction> Functions,
               const WriterOptions &Options)
    : Declared(Declared), Functions(Functions), Options(Options),
      FileTables(Declared.Units.size()) {
  const std::array<const char *, NumSections> Names{
      ".debug_info",
      ".debug_abbrev",
      ".debug_str",
      ".debug_str_offsets",
      ".debug_addr",
      ".debug_line",
      isVersion5() ? ".debug_loclists" : ".debug_loc",
      isVersion5() ? ".debug_rnglists" : ".debug_ranges",
      ".debug_gnu_pubnames",
      ".debug_gnu_pubtypes",
      ".debug_info.dwo",
      ".debug_abbrev.dwo",
      ".debug_str.dwo",
      ".debug_str_offsets.dwo",
      ".debug_loclists.dwo",
      ".debug_rnglists.dwo"};
  for (auto [Each, Name] : llvm::zip_equal(All, Names)) {
    Each.Name = Name;
    Each.IsBigEndian = Options.IsBigEndian;
  }
  if (!isVersion5())
    return;
  beginTable(All[Addresses], /*HasAddresses=*/true);
  for (auto [Files, Each] : llvm::zip_equal(FileTables, Declared.Units))
    Files.setMain(Each.Source);
}

void Output::beginTable(Section &To, bool HasAddresses) const {
  putFixed(To, 0, 4);
  putFixed(To, Declared.Version, 2);
  To.Bytes.append({HasAddresses ? Options.AddressSize : uint8_t{0}, 0});
}

uint32_t Output::indexAddress(Field::Kind Role, uint32_t Subject, int64_t From,
                              uint32_t To) {
  auto [Known, IsNew] = AddressNumbers.try_emplace(
      {uint64_t{To << 8 | Role} << 32 | Subject, From}, AddressNumbers.size());
  if (IsNew)
    putField(All[Addresses], {Role, Options.AddressSize, 0, Subject, To, From});
  return Known->second;
}

void Output::putDistance(Section &To, uint32_t Function, Extent Between,
                         uint8_t Size) const {
  const WrittenFunction &In = Functions[Function];
  if (Options.AssemblerFiles || In.hasCutIn(Between))
    return putField(To, {Field::CodeDistance, Size, 0, Function, Between.End,
                         Between.Begin});
  uint32_t Distance = In.getOffset(Between.End) - In.getOffset(Between.Begin);
  Size == 0 ? putUnsigned(To, Distance) : putFixed(To, Distance, Size);
}

void Output::putSymbol(const Term &Next) {
  bool IsPlain = Next.Op == DW_OP_addr;
  Field::Kind Role = IsPlain ? Field::SymbolAddress : Field::ThreadLocalOffset;
  if (IsPlain ? isVersion5() : isSplit()) {
    // gdb 13 knows DW_OP_constx only by its older name.
    Scratch.Bytes.push_back(IsPlain ? DW_OP_addrx : DW_OP_GNU_const_index);
    putUnsigned(Scratch, indexAddress(Role, Next.Id, Next.Number));
  } else {
    Scratch.Bytes.push_back(IsPlain                    ? DW_OP_addr
                            : Options.AddressSize == 8 ? DW_OP_const8u
                                                       : DW_OP_const4u);
    putField(Scratch, {Role, Options.AddressSize, 0, Next.Id, 0, Next.Number});
  }
  if (!IsPlain)
    Scratch.Bytes.push_back(DW_OP_form_tls_address);
}

void Output::putTerm(const Term &Next) {
  // Up to this, a register or a number is part of the operation's byte.
  constexpr uint64_t ShortLimit = 32;
  auto PutShortOrLong = [&](uint8_t Short, uint8_t Long, uint64_t Operand) {
    Scratch.Bytes.push_back(Operand < ShortLimit ? Short + Operand : Long);
    if (Operand >= ShortLimit)
      putUnsigned(Scratch, Operand);
  };
  switch (Next.Op) {
  case DW_OP_addr:
  case Term::ThreadLocal:
    return putSymbol(Next);
  case DW_OP_constu:
    return PutShortOrLong(DW_OP_lit0, DW_OP_constu, Next.Number);
  case DW_OP_regx:
    return PutShortOrLong(DW_OP_reg0, DW_OP_regx, Next.Id);
  case DW_OP_bregx:
    PutShortOrLong(DW_OP_breg0, DW_OP_bregx, Next.Id);
    return putSigned(Scratch, Next.Number);
  case DW_OP_consts:
  case DW_OP_fbreg:
    Scratch.Bytes.push_back(Next.Op);
    return putSigned(Scratch, Next.Number);
  case DW_OP_entry_value:
    Scratch.Bytes.push_back(isVersion5() ? DW_OP_entry_value
                                         : DW_OP_GNU_entry_value);
    putUnsigned(Scratch,
                Next.Id < ShortLimit ? 1 : 1 + llvm::getULEB128Size(Next.Id));
    return PutShortOrLong(DW_OP_reg0, DW_OP_regx, Next.Id);
  case DW_OP_plus_uconst:
    if (Next.Number < 0) {
      PutShortOrLong(DW_OP_lit0, DW_OP_constu,
                     -static_cast<uint64_t>(Next.Number));
      return Scratch.Bytes.push_back(DW_OP_minus);
    }
    Scratch.Bytes.push_back(Next.Op);
    return putUnsigned(Scratch, Next.Number);
  case DW_OP_deref_size:
    return Scratch.Bytes.append(
        {DW_OP_deref_size, static_cast<uint8_t>(Next.Number)});
  case DW_OP_piece:
    if (Next.Number % 8 == 0) {
      Scratch.Bytes.push_back(DW_OP_piece);
      return putUnsigned(Scratch, Next.Number / 8);
    }
    Scratch.Bytes.push_back(DW_OP_bit_piece);
    putUnsigned(Scratch, Next.Number);
    return putUnsigned(Scratch, 0);
  default:
    return Scratch.Bytes.push_back(Next.Op);
  }
}

void Output::putExpression(Section &To, llvm::ArrayRef<Term> Terms,
                           uint8_t Size) {
  Scratch.Bytes.clear();
  Scratch.Fields.clear();
  for (const Term &Each : Terms)
    putTerm(Each);
  Size == 0 ? putUnsigned(To, Scratch.Bytes.size())
            : putFixed(To, Scratch.Bytes.size(), Size);
  putSection(To, Scratch);
}

// Lists. Those of locations and those of ranges mostly have the same codes.

uint32_t ListWriter::begin() {
  Starts.push_back(Lists.Bytes.size());
  return Out.isVersion5() ? Starts.size() - 1 : Starts.back();
}

void ListWriter::enter(uint32_t Function) {
  Current = Function;
  if (hasAddresses() || Home == SplitLocationLists)
    return;
  if (Out.isVersion5()) {
    Lists.Bytes.push_back(DW_LLE_base_addressx);
    putUnsigned(Lists, Out.indexAddress(Field::CodeAddress, Function, 0));
  } else {
    Lists.Bytes.append(Out.Options.AddressSize, UINT8_MAX);
    Out.putAddress(Lists, Function, 0);
  }
}

/// GNU addr2line 2.40 does not find version 4's base in a list of 32-bit
/// addresses.
bool ListWriter::hasAddresses() const {
  return Out.Functions[Current].MayShrink ||
         (!Out.isVersion5() && Out.Options.AddressSize == 4);
}

/// A split file has no relocations, and so goes by way of .debug_addr.
void ListWriter::putAddresses(Extent Covered) {
  bool IsSplit = Home >= SplitInfo;
  if (Out.isVersion5())
    Lists.Bytes.push_back(IsSplit              ? uint8_t{DW_LLE_startx_endx}
                          : Home == RangeLists ? uint8_t{DW_RLE_start_end}
                                               : uint8_t{DW_LLE_start_end});
  for (Point At : {Covered.Begin, Covered.End})
    if (IsSplit)
      putUnsigned(Lists,
                  Out.indexAddress(Field::CodeAddress, Current, At, At % 2));
    else
      putField(Lists, {Field::CodeAddress, Out.Options.AddressSize, 0, Current,
                       At % 2, At});
}

void ListWriter::add(Extent Covered) {
  if (hasAddresses())
    return putAddresses(Covered);
  // gdb 13 does not add the base to the offsets of a split file's location.
  if (Home == SplitLocationLists) {
    Lists.Bytes.push_back(DW_LLE_startx_length);
    putUnsigned(Lists, Out.indexAddress(Field::CodeAddress, Current,
                                        Covered.Begin, Covered.Begin % 2));
    return Out.putDistance(Lists, Current, Covered, 0);
  }
  if (Out.isVersion5())
    Lists.Bytes.push_back(DW_LLE_offset_pair);
  for (Point At : {Covered.Begin, Covered.End})
    Out.putDistance(Lists, Current, {0, At},
                    Out.isVersion5() ? 0 : Out.Options.AddressSize);
}

void ListWriter::add(Extent Covered, llvm::ArrayRef<Term> Where) {
  add(Covered);
  Out.putExpression(Lists, Where, Out.isVersion5() ? 0 : 2);
}

void ListWriter::end() {
  Lists.Bytes.append(Out.isVersion5() ? 1 : 2 * Out.Options.AddressSize, 0);
}

void ListWriter::finish() {
  Section &To = Out.All[Home];
  if (Starts.empty() || !Out.isVersion5())
    return putSection(To, Lists);
  auto PutSpan = [&](uint32_t From, uint32_t End) {
    if (Out.Options.AssemblerFiles)
      putField(To, {Field::Span, 4, 0, 0, End, From});
    else
      putFixed(To, End - From, 4);
  };
  uint32_t First = ListTableBase + 4 * Starts.size();
  PutSpan(4, First + Lists.Bytes.size());
  putFixed(To, Out.Declared.Version, 2);
  To.Bytes.append({Out.Options.AddressSize, 0});
  putFixed(To, Starts.size(), 4);
  for (uint32_t Start : Starts)
    PutSpan(ListTableBase, First + Start);
  putSection(To, Lists);
}

} // namespace dagsel::debug
