// Writes data as assembly: objects, constants and tables.

#include "Emit/Assembly/Writer.h"

#include "Emit/UnwindTables.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace dagsel {

using llvm::StringRef;

static StringRef getDataDirective(unsigned Size) {
  static constexpr StringRef Directives[] = {".byte", ".short", ".long",
                                             ".quad"};
  return Directives[std::countr_zero(Size)];
}

void AssemblyWriter::printSiteTable(const SiteTables::Table &Table) {
  using Field = SiteTables::Field;
  switchTo(Table.Home, Table.getLog2Align());
  if (SymbolId Id = M.findSymbol(SiteTables::StackMapsName);
      Table.IsStandard && Id != SymbolId::None && !M[Id].IsDefined) {
    mark(Defined, Id);
    printName(Id);
    Out << ":\n";
  }
  for (const Field &Each : Table.Fields) {
    Out << '\t' << getDataDirective(Each.Size) << '\t';
    if (Each.Role == Field::Number)
      Out << Each.Value;
    else if (Each.Role == Field::Address)
      printReference(static_cast<SymbolId>(Each.Value));
    else if (Each.Role == Field::Relative)
      Out << ".Lsite" << Each.Value << "-.";
    else
      Out << ".Lsite" << Each.Value << "-.Lsite" << Each.Base;
    Out << '\n';
  }
}

void AssemblyWriter::printPool(const MachineFunction &MF) {
  for (auto [Number, Constant] : llvm::enumerate(MF.Constants)) {
    switchTo(Sections.forPoolConstant(Constant.Size),
             llvm::Log2_32_Ceil(Constant.Size));
    printIndexed(MachineOperand::ConstantPool, Number);
    Out << ":\n\t.byte\t";
    llvm::ListSeparator Comma;
    for (unsigned Byte : llvm::ArrayRef(Constant.Bytes.data(), Constant.Size))
      Out << Comma << Byte;
    Out << '\n';
  }
}

void AssemblyWriter::printJumpTables(const MachineFunction &MF) {
  for (auto [Number, Table] : llvm::enumerate(MF.JumpTables)) {
    switchTo(Sections.forJumpTables(M[MF.Info.Symbol]), 2);
    printIndexed(MachineOperand::JumpTable, Number);
    Out << ":\n";
    for (uint32_t I = 0; I != Table.NumEntries; ++I) {
      Out << "\t.long\t";
      printIndexed(MachineOperand::Block,
                   MF.JumpTableEntries[Table.FirstEntry + I]);
      Out << '-';
      printIndexed(MachineOperand::JumpTable, Number);
      Out << '\n';
    }
  }
}

void AssemblyWriter::printAddressCells() {
  for (unsigned Number : NeedsCell.set_bits()) {
    auto Id = static_cast<SymbolId>(Number);
    if (Id == SymbolId::None)
      continue;
    switchTo(Sections.forAddressCells(), std::countr_zero(Format.PointerSize));
    Out << UnwindPrinter::getCellLabel(Id) << ":\n\t.dc.a\t";
    printReference(Id);
    Out << '\n';
  }
}

void AssemblyWriter::printContents(const DataObject &Object, uint64_t From,
                                   uint64_t To) {
  constexpr size_t BytesPerLine = 64;
  StringRef Text = llvm::toStringRef(Object.Bytes).slice(From, To).rtrim('\0');
  for (size_t Done = 0; Done < Text.size(); Done += BytesPerLine) {
    Out << "\t.ascii\t";
    printString(Text.substr(Done, BytesPerLine));
    Out << '\n';
  }
  if (uint64_t Zeros = To - From - Text.size())
    Out << "\t.zero\t" << Zeros << '\n';
}

llvm::Error AssemblyWriter::printData(const PlacedData &Data) {
  const DataObject &Object = *Data.Object;
  switchTo(Data.Home, Data.Log2Align);
  if (Object.Name != SymbolId::None) {
    printDefinition(Object.Name, "object");
    printDirective(".size", Object.Name, ", ");
    Out << Object.Size << '\n';
    printName(Object.Name);
    Out << ":\n";
  }
  uint64_t Done = 0;
  for (const DataRelocation &Field : Object.Relocations) {
    if (!std::has_single_bit(Field.Size) || Field.Size > 8)
      return makeFieldSizeError(M[Object.Name].Name, Field.Size);
    printContents(Object, Done, Field.Offset);
    Out << '\t' << getDataDirective(Field.Size) << '\t';
    printReference(Field.Target, Field.Addend);
    if (Field.Minus != SymbolId::None) {
      Out << '-';
      printReference(Field.Minus);
    }
    Out << '\n';
    Done = Field.Offset + Field.Size;
  }
  printContents(Object, Done, Object.Size);
  return llvm::Error::success();
}

} // namespace dagsel
