#include "dagsel/DAGText/TextWriter.h"

#include "DAGText/Keywords.h"
#include "dagsel/DAGText/Printer.h"
#include "dagsel/DebugInfo/Function.h"
#include "dagsel/Module/Module.h"
#include "dagsel/SelectionDAG/Reachability.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/SelectionDAG/Verifier.h"
#include "dagsel/Support/ExceptionTable.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <charconv>

namespace dagsel {

using llvm::ArrayRef;
using llvm::ListSeparator;
using llvm::StringRef;

PayloadKind getPayloadKind(ISD::NodeType Opc) {
  switch (Opc) {
  case ISD::FrameIndex:
  case ISD::EXTRACT_ELEMENT:
  case ISD::EXTRACT_SUBVECTOR:
  case ISD::INSERT_SUBVECTOR:
    return PayloadKind::Number;
  case ISD::LEGAL_PARTS:
  case ISD::PREFETCH:
  case ISD::DYNAMIC_STACKALLOC:
  case ISD::FRAMEADDR:
  case ISD::RETURNADDR:
  case ISD::BR_UNWIND:
  case ISD::STACK_MAP:
    return PayloadKind::OptionalNumber;
  case ISD::Constant:
  case ISD::ConstantFP:
    return PayloadKind::Constant;
  case ISD::GlobalAddress:
  case ISD::TLS_ADDRESS:
    return PayloadKind::Symbol;
  case ISD::AssertZext:
  case ISD::AssertSext:
  case ISD::SIGN_EXTEND_INREG:
    return PayloadKind::Type;
  case ISD::SETCC:
    return PayloadKind::Condition;
  case ISD::VECTOR_SHUFFLE:
    return PayloadKind::Mask;
  case ISD::CALL:
    return PayloadKind::Signature;
  case ISD::LOWERED_CALL:
  case ISD::INLINE_ASM:
  case ISD::LOWERED_RET:
  case ISD::TAIL_CALL:
    return PayloadKind::Registers;
  default:
    if (ISD::isTargetOpcode(Opc))
      return PayloadKind::OptionalNumber;
    return ISD::hasTrait(Opc, ISD::Memory) ? PayloadKind::Memory
                                           : PayloadKind::None;
  }
}

MVT getUsualMemoryType(const SelectionDAG &DAG, const NodeDesc &Desc) {
  if (ISD::hasTrait(Desc.Opc, ISD::KeyedByOperand) && !Desc.Ops.empty())
    return DAG.getType(Desc.Ops[0]);
  return Desc.VT == MVT::Other ? MVT() : Desc.VT;
}

void writeOffset(llvm::raw_ostream &OS, int64_t Offset) {
  if (Offset)
    OS << (Offset < 0 ? " - " : " + ")
       << (Offset < 0 ? -static_cast<uint64_t>(Offset)
                      : static_cast<uint64_t>(Offset));
}

void writeQuoted(llvm::raw_ostream &OS, StringRef Text) {
  OS << '"';
  llvm::printEscapedString(Text, OS);
  OS << '"';
}

void writeSymbol(llvm::raw_ostream &OS, const Module &M, SymbolId Id,
                 ArrayRef<uint32_t> SymbolNumbers) {
  uint32_t Number = index(Id);
  StringRef Name = Number < M.getSymbolLimit() ? M[Id].Name : "";
  OS << '@';
  if (Name.empty())
    OS << (Number < SymbolNumbers.size() ? SymbolNumbers[Number] : Number);
  else if (!llvm::isDigit(Name[0]) && llvm::isASCII(Name) &&
           llvm::all_of(Name, keywords::isNameCharacter))
    OS << Name;
  else
    writeQuoted(OS, Name);
}

StringRef findOpcodeName(ISD::NodeType Opc, const TargetLowering *TLI) {
  if (Opc < ISD::NumGenericOpcodes)
    return ISD::getOpcodeName(Opc);
  if (!TLI || !ISD::isTargetOpcode(Opc))
    return {};
  bool IsEffect = Opc >= ISD::FirstTargetEffectOpcode;
  const LoweringTables &Tables = TLI->getTables();
  ArrayRef<const char *> Names =
      IsEffect ? Tables.EffectNodeNames : Tables.NodeNames;
  size_t Position =
      Opc - (IsEffect ? ISD::FirstTargetEffectOpcode : ISD::FirstTargetOpcode);
  StringRef Name = Position < Names.size() ? Names[Position] : "";
  // It has the spelling of C++, with a namespace.
  return Name.substr(Name.rfind(':') + 1);
}

void TextWriter::writeName(SDValue V) {
  if (!V) {
    OS << "EntryToken";
    return;
  }
  SDValue Owner = V.Id < DAG.size() ? getDefiningNode(DAG, V) : V;
  if (Options.Names && Owner.Id < Options.Names->Values.size())
    OS << Options.Names->Values[Owner.Id];
  else
    OS << 't' << Owner.Id;
  if (Owner != V)
    OS << ':' << V.Id - Owner.Id;
}

void TextWriter::writeBlockName(BlockId B) {
  if (Options.Names && index(B) < Options.Names->Blocks.size())
    OS << Options.Names->Blocks[index(B)];
  else
    OS << "bb" << index(B);
}

void TextWriter::writeTypes(SDValue V) {
  ListSeparator Comma(",");
  for (unsigned I = 0; I != DAG[V].NumResults; ++I)
    OS << Comma << DAG.getType(V.getValue(I)).getName();
}

void TextWriter::writeOpcode(ISD::NodeType Opc) {
  StringRef Name = findOpcodeName(Opc, DAG.getTarget());
  // The prefix keeps a target's names apart from the generic ones.
  if (ISD::isTargetOpcode(Opc))
    OS << "target.";
  if (Name.empty())
    OS << unsigned(Opc);
  OS << Name;
}

std::string formatLiteral(const llvm::APInt &Bits, MVT VT) {
  if (VT.isInteger())
    return llvm::toString(Bits, 10, /*Signed=*/VT != MVT::i1);
  llvm::APFloat Double(VT.getFloatSemantics(), Bits);
  bool IsInexact = true;
  if (Double.isFinite())
    Double.convert(llvm::APFloat::IEEEdouble(),
                   llvm::APFloat::rmNearestTiesToEven, &IsInexact);
  if (!IsInexact) {
    std::array<char, 32> Buffer;
    char *First = Buffer.data(), *Limit = First + Buffer.size();
    double Host = Double.convertToDouble();
    char *Last = Bits.getBitWidth() <= 32
                     ? std::to_chars(First, Limit, float(Host)).ptr
                     : std::to_chars(First, Limit, Host).ptr;
    std::string Text(First, Last);
    if (llvm::APFloat(VT.getFloatSemantics(), Text).bitcastToAPInt() == Bits)
      return Text;
  }
  return llvm::toString(Bits, 16, /*Signed=*/false, /*formatAsCLiteral=*/true,
                        /*UpperCase=*/false);
}

void TextWriter::writeConstant(SDValue V) {
  OS << (DAG.isUndef(V)
             ? "undef"
             : formatLiteral(DAG.getConstantBits(V), DAG.getType(V)));
}

void TextWriter::writeMemOperand(SDValue V) {
  const Node &N = DAG[V];
  MemOperand Mem = N.getMemOperand();
  ListSeparator Comma;
  auto WriteWord = [&](StringRef Word) {
    if (!Word.empty())
      OS << Comma << Word;
  };
  WriteWord(keywords::AtomicOperations[index(Mem.Operation)]);
  WriteWord(keywords::Orderings[index(Mem.Ordering)]);
  WriteWord(keywords::IndexedModes[index(Mem.Indexing)]);
  WriteWord(keywords::Extensions[index(Mem.IndexedExtension)]);
  if (Mem.MemVT && Mem.MemVT != getUsualMemoryType(DAG, DAG.describe(V)))
    WriteWord(Mem.MemVT.getName());
  OS << Comma << "align " << Mem.getAlign();
  if (!ISD::isLoad(N.Opc) && !ISD::isStore(N.Opc) && Mem.Log2SourceAlign)
    OS << ", source_align " << (uint64_t{1} << Mem.Log2SourceAlign);
  else if (Mem.isReadOnly())
    OS << ", readonly";
  else if (Mem.getAliasClass() != 0)
    OS << ", class " << Mem.getAliasClass();
  WriteWord(Mem.IsVolatile ? "volatile" : "");
  WriteWord(Mem.MustInline ? "inline" : "");
}

void TextWriter::writeArguments(ArrayRef<ArgInfo> Args, size_t EllipsisAt) {
  ListSeparator Comma;
  OS << '(';
  for (auto [I, Arg] : llvm::enumerate(Args)) {
    if (I == EllipsisAt)
      OS << Comma << "...";
    OS << Comma << Arg.VT.getName();
    for (auto [Bit, Name] : llvm::enumerate(keywords::ArgFlags)) {
      if (!(Arg.Flags >> Bit & 1))
        continue;
      OS << ' ' << Name;
      if (1 << Bit == ArgInfo::ByVal)
        OS << ' ' << Arg.ByValSize << " align "
           << (uint64_t{1} << Arg.Log2ByValAlign);
    }
    if (Arg.Within != ArgInfo::Alone)
      OS << ' ' << keywords::Aggregates[Arg.Within];
    if (Arg.StackAlign != 0)
      OS << " stack_align " << unsigned{Arg.StackAlign};
    if (Arg.Offset != 0)
      OS << " at " << Arg.Offset;
  }
  if (Args.size() == EllipsisAt)
    OS << Comma << "...";
  OS << ')';
}

static void writeConvention(llvm::raw_ostream &OS, CallConv Convention) {
  if (Convention != CallConv::C)
    OS << ' ' << CallConvNames[index(Convention)];
}

void TextWriter::writeSignature(const Signature &Sig) {
  writeArguments(Sig.Params, Sig.IsVarArg ? Sig.NumFixedParams : SIZE_MAX);
  if (!Sig.Results.empty()) {
    OS << " -> ";
    writeArguments(Sig.Results, SIZE_MAX);
  }
  writeConvention(OS, Sig.Convention);
  OS << (Sig.IsLocal ? " local_calls" : "") << (Sig.MayTailCall ? " tail" : "")
     << (Sig.MustTailCall ? " musttail" : "");
}

void TextWriter::writeRegisters(ArrayRef<PhysReg> Registers) {
  ArrayRef<const char *> Names;
  if (DAG.getTarget())
    Names = DAG.getTarget()->getTables().RegisterNames;
  ListSeparator Comma;
  OS << '(';
  for (PhysReg Reg : Registers) {
    OS << Comma;
    if (Reg != 0 && Reg < Names.size())
      OS << Names[Reg];
    else
      OS << (Reg ? llvm::utostr(Reg) : "none");
  }
  OS << ')';
}

static bool isConstantVector(const Node &N) {
  return N.Opc == ISD::BUILD_VECTOR && N.Block == BlockId::None;
}

void TextWriter::writePayload(SDValue V) {
  const Node &N = DAG[V];
  PayloadKind Kind = getPayloadKind(N.Opc);
  if ((Kind == PayloadKind::None && !isConstantVector(N)) ||
      (Kind == PayloadKind::OptionalNumber && N.Payload == 0))
    return;
  ListSeparator Comma(Kind == PayloadKind::Mask ? "," : ", ");
  OS << '<';
  switch (Kind) {
  case PayloadKind::None:
    for (SDValue Lane : DAG.operands(N)) {
      OS << Comma;
      writeConstant(Lane);
    }
    break;
  case PayloadKind::Number:
  case PayloadKind::OptionalNumber:
    OS << N.Payload;
    break;
  case PayloadKind::Constant:
    writeConstant(V);
    break;
  case PayloadKind::Symbol:
    writeSymbol(OS, DAG.getModule(), N.getSymbol(), Options.SymbolNumbers);
    writeOffset(OS, N.getSymbolOffset());
    break;
  case PayloadKind::Type:
    OS << N.getPayloadType().getName();
    break;
  case PayloadKind::Condition:
    OS << ISD::getCondCodeName(N.getCondCode());
    break;
  case PayloadKind::Mask:
    for (int Lane : DAG.getShuffleMask(N.Payload))
      OS << Comma << (Lane < 0 ? "u" : llvm::itostr(Lane));
    break;
  case PayloadKind::Memory:
    writeMemOperand(V);
    break;
  case PayloadKind::Signature:
    writeSignature(DAG.getCallSignature(V));
    break;
  case PayloadKind::Registers:
    writeRegisters(DAG.getRegisters(V).Operands);
    if (!DAG.getRegisters(V).Results.empty()) {
      OS << " -> ";
      writeRegisters(DAG.getRegisters(V).Results);
    }
    writeConvention(OS, DAG.getRegisters(V).Convention);
    if (N.Opc == ISD::INLINE_ASM)
      OS << " assembly " << DAG.getRegisters(V).Statement;
    break;
  }
  OS << '>';
}

void TextWriter::writeOperation(SDValue V) {
  writeOpcode(DAG.getOpcode(V));
  writePayload(V);
}

void TextWriter::writeOperand(SDValue V) {
  if (!V || V.Id >= DAG.size() || DAG[V].Block != BlockId::None)
    return writeName(V);
  writeOpcode(DAG.getOpcode(V));
  OS << ':' << DAG.getType(V).getName();
  writePayload(V);
}

void TextWriter::writeBriefOperand(SDValue V) {
  const Node &N = DAG[V];
  if (N.isLiteral()) {
    writeConstant(V);
  } else if (isConstantVector(N)) {
    writePayload(V);
  } else if (N.Opc == ISD::GlobalAddress) {
    writeSymbol(OS, DAG.getModule(), N.getSymbol(), Options.SymbolNumbers);
    writeOffset(OS, N.getSymbolOffset());
  } else if (N.Opc == ISD::FrameIndex) {
    OS << "frame " << N.Payload;
  } else {
    writeName(V);
  }
}

void TextWriter::writeOperands(ArrayRef<SDValue> Values) {
  ListSeparator Comma;
  for (SDValue V : Values) {
    OS << Comma;
    writeOperand(V);
  }
}

std::vector<std::string> TextWriter::getCasesByEdge(BlockId B) const {
  std::vector<std::string> Cases(DAG.edges(B).size());
  auto Add = [&](uint32_t EdgeIndex, const std::string &Value) {
    if (EdgeIndex < Cases.size())
      Cases[EdgeIndex] += Cases[EdgeIndex].empty() ? Value : ", " + Value;
  };
  SDValue Branch = DAG.getTerminator(B);
  if (DAG.getOpcode(Branch) == ISD::BR_JT)
    for (auto [Index, EdgeIndex] : llvm::enumerate(DAG.getJumpTable(Branch)))
      Add(EdgeIndex, llvm::utostr(Index));
  if (DAG.getOpcode(Branch) == ISD::SWITCH)
    for (const SwitchCase &Case : DAG.getSwitchCases(Branch))
      Add(Case.EdgeIndex, formatLiteral(DAG.getConstantBits(Case.Value),
                                        DAG.getType(Case.Value)));
  return Cases;
}

void TextWriter::writeEdges(BlockId B) {
  std::vector<std::string> Cases = getCasesByEdge(B);
  for (auto [I, E] : llvm::enumerate(DAG.edges(B))) {
    OS << (I == 0 ? " -> " : ", ");
    if (!Cases[I].empty())
      OS << '[' << Cases[I] << "] ";
    writeBlockName(E.Target);
    if (!E.Args.empty()) {
      OS << '(';
      writeOperands(E.Args);
      OS << ')';
    }
    if (E.Weight)
      OS << " weight " << E.Weight;
  }
}

void TextWriter::writeNode(SDValue V, SDValue Implied) {
  const Node &N = DAG[V];
  writeName(V);
  OS << ": ";
  writeTypes(V);
  OS << " = ";
  writeOperation(V);
  if (!DAG.operands(N).empty() && !isConstantVector(N)) {
    OS << ' ';
    writeOperands(DAG.operands(N));
  }
  if (N.HasChain && N.getChain() != Implied && N.Opc != ISD::TokenFactor) {
    OS << " [after ";
    writeName(N.getChain());
    OS << ']';
  }
  if (uint64_t Tag = DAG.getTag(V); Tag != 0 && N.IsEffect)
    OS << " [tag " << Tag << ']';
  if (index(N.Block) < DAG.getNumBlocks() && DAG.getTerminator(N.Block) == V)
    writeEdges(N.Block);
}

void TextWriter::writeBlockHeader(BlockId B) {
  writeBlockName(B);
  if (uint32_t NumParams = DAG.getNumParams(B)) {
    for (uint32_t I = 0; I != NumParams; ++I) {
      OS << (I == 0 ? "(" : ", ");
      writeName(DAG.getParam(B, I));
      OS << ": " << DAG.getType(DAG.getParam(B, I)).getName();
    }
    OS << ')';
  }
  if (B == BlockId::Entry && DAG.hasEntryRegisters()) {
    OS << " in ";
    writeRegisters(DAG.getEntryRegisters());
  }
  if (SymbolId Label = DAG.getBlockLabel(B); Label != SymbolId::None) {
    OS << " label ";
    writeSymbol(OS, DAG.getModule(), Label, Options.SymbolNumbers);
  }
  OS << ':';
}

void TextWriter::writeExceptions(const ExceptionTable &Table) {
  writeSymbol(OS << "  personality ", DAG.getModule(), Table.Personality,
              Options.SymbolNumbers);
  OS << " exception " << Table.ExceptionObject << " selector "
     << Table.SelectorObject << '\n';
  for (auto [I, Type] : llvm::enumerate(Table.Types)) {
    OS << "  type " << I + 1 << (Type == SymbolId::None ? " any" : " ");
    if (Type != SymbolId::None)
      writeSymbol(OS, DAG.getModule(), Type, Options.SymbolNumbers);
    OS << '\n';
  }
  auto WriteLists = [&](const char *Keyword, const auto &Lists, int Step) {
    for (auto [I, List] : llvm::enumerate(Lists)) {
      OS << "  " << Keyword << ' ' << Step * int(I + 1) << " (";
      llvm::interleaveComma(List, OS);
      OS << ")\n";
    }
  };
  WriteLists("filter", Table.Filters, -1);
  WriteLists("action", Table.Actions, 1);
}

static std::string getPath(const SelectionDAG &DAG, const debug::Location &At) {
  debug::Description &Declared = *DAG.getModule().Debug;
  return Declared.getPath(Declared.describeFile(At.File), {});
}

void TextWriter::writeOpening() {
  const debug::Location &At =
      DAG.Info.Debug->Locations[debug::Function::Opening];
  writeQuoted(OS << " source ", getPath(DAG, At));
  OS << " line " << At.Line;
}

static std::string formatLocation(const SelectionDAG &DAG, SDValue V) {
  const std::vector<uint32_t> &Ids = DAG.getNotes().Locations;
  if (V.Id >= Ids.size() || Ids[V.Id] == 0)
    return TextWriter::NoLocation;
  const std::vector<debug::Location> &All = DAG.Info.Debug->Locations;
  const debug::Location &At = All[Ids[V.Id]];
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  Out << "line " << At.Line;
  if (At.Column != 0)
    Out << " column " << At.Column;
  if (At.Discriminator != 0)
    Out << " discriminator " << At.Discriminator;
  if (std::string Path = getPath(DAG, At);
      Path != getPath(DAG, All[debug::Function::Opening]))
    writeQuoted(Out << " source ", Path);
  return Text;
}

void TextWriter::writeLocation(SDValue V) {
  if (!DAG.Info.Debug)
    return;
  if (std::string Line = formatLocation(DAG, V); Line != LastLocation)
    OS << "  " << (LastLocation = Line) << '\n';
}

void TextWriter::writeHeader() {
  OS << "function ";
  writeSymbol(OS, DAG.getModule(), DAG.Info.Symbol, Options.SymbolNumbers);
  Signature Sig = DAG.getSignature();
  Sig.NumFixedParams = Sig.Params.size();
  writeSignature(Sig);
  for (const keywords::FunctionFlag &Flag : keywords::FunctionFlags)
    if (DAG.Info.*Flag.Member)
      OS << ' ' << Flag.Name;
  for (const keywords::FunctionNumber &Number : keywords::FunctionNumbers)
    if (DAG.Info.*Number.Member != 0)
      OS << ' ' << Number.Name << ' ' << DAG.Info.*Number.Member;
  if (DAG.Info.EntryHook != SymbolId::None)
    writeSymbol(OS << " entry_hook ", DAG.getModule(), DAG.Info.EntryHook,
                Options.SymbolNumbers);
  if (DAG.Info.PinnedRegister != 0) {
    OS << " pinned ";
    writeRegisters(DAG.Info.PinnedRegister);
  }
  if (!DAG.CPU.empty())
    writeQuoted(OS << " cpu ", DAG.CPU);
  if (!DAG.Features.empty())
    writeQuoted(OS << " features ", DAG.Features);
  if (DAG.Info.Debug)
    writeOpening();
  if (!Options.Stage.empty())
    OS << " stage " << Options.Stage;
  OS << " {\n";

  for (auto [I, Object] : llvm::enumerate(DAG.frameObjects())) {
    OS << "  frame " << I << ' ' << keywords::FrameRoles[Object.Role]
       << " size " << Object.Size << " align "
       << (uint64_t{1} << Object.Log2Align);
    if (Object.Offset)
      OS << " offset " << Object.Offset;
    if (Object.SharedSlot)
      OS << " slot " << Object.SharedSlot;
    if (Object.Exposed != FrameObject::Hidden)
      OS << ' ' << keywords::Exposures[Object.Exposed];
    OS << '\n';
  }
  if (DAG.Info.Exceptions)
    writeExceptions(*DAG.Info.Exceptions);
  if (DAG.Info.Statements)
    writeStatements();
}

void TextWriter::writeFunction() {
  writeHeader();
  Reachability Graph(DAG, Options.ShowDead);
  for (BlockId B : Graph.blocks()) {
    writeBlockHeader(B);
    OS << '\n';
    SDValue Chain;
    for (SDValue V : Graph.nodes(B)) {
      writeLocation(V);
      OS << "  ";
      writeNode(V, Chain);
      OS << '\n';
      if (DAG[V].IsEffect)
        Chain = V;
    }
  }
  OS << "}\n";
}

void printFunction(llvm::raw_ostream &OS, const SelectionDAG &DAG) {
  TextWriter(OS, DAG).writeFunction();
}

void printNode(llvm::raw_ostream &OS, const SelectionDAG &DAG, SDValue V) {
  V = getDefiningNode(DAG, V);
  TextWriter(OS, DAG).writeNode(V, DAG[V].getChain());
}

std::string formatNode(const SelectionDAG &DAG, SDValue V) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printNode(OS, DAG, V);
  return Text;
}

llvm::Error verifyFunction(const SelectionDAG &DAG,
                           const TargetLowering *LegalFor) {
  std::optional<Violation> Found = findViolation(DAG, LegalFor);
  if (!Found)
    return llvm::Error::success();
  std::string Subject;
  if (Found->Where)
    Subject = "'" + formatNode(DAG, Found->Where) + "' ";
  llvm::StringRef Name;
  if (DAG.Info.Symbol != SymbolId::None)
    Name = DAG.getModule()[DAG.Info.Symbol].Name;
  return llvm::createStringError(
      "in function '" + Name + "': invalid graph: " + Subject + Found->Problem);
}

} // namespace dagsel
