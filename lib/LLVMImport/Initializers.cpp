// Lays out the initial values of variables as bytes and relocations.

#include "LLVMImport/Globals.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"

using llvm::APInt;
using llvm::Constant;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

namespace dagsel {

/// Code reaches data by signed 32-bit distances.
constexpr uint64_t MaxVariableBytes = INT32_MAX;

/// A few words of IR can put a byte after a gigabyte of zeros, so the sizes are
/// added up before any contents are laid out.
static const llvm::GlobalVariable *findExcessContents(const llvm::Module &IR,
                                                      TypeTable &Types) {
  uint64_t Total = 0;
  for (const llvm::GlobalVariable &GV : IR.globals()) {
    if (GV.isDeclarationForLinker() || GV.getInitializer()->isNullValue() ||
        isa<llvm::UndefValue>(GV.getInitializer()))
      continue;
    Total += Types[GV.getValueType()].Stride;
    if (Total > MaxVariableBytes)
      return &GV;
  }
  return nullptr;
}

void Globals::defineVariable(const llvm::GlobalVariable &GV) {
  if (!Refusal.empty())
    return;
  TypeInfo Type = Types[GV.getValueType()];
  if (!Type.HasFixedSize)
    return refuse(Types.explainSize(GV.getValueType()));
  if (Type.Stride > MaxVariableBytes &&
      !(M[getSymbol(GV)].IsFar && GV.getInitializer()->isNullValue()))
    return refuse("its size is past the limit of 2 GiB");
  if (const auto *Excess =
          M.data().empty() ? findExcessContents(IR, Types) : nullptr) {
    Current = Excess;
    return refuse("it takes the module's data past the limit of 2 GiB");
  }

  DataObject Object;
  Object.Name = getSymbol(GV);
  Object.Size = Type.Stride;
  Object.IsConstant = GV.isConstant() && !GV.isExternallyInitialized();
  Object.IsMergeable = Object.IsConstant && GV.hasGlobalUnnamedAddr();
  write(*GV.getInitializer(), 0, Object);
  M.defineData(std::move(Object));
}

void Globals::writeBytes(llvm::StringRef Bytes, uint64_t Offset,
                         DataObject &Object) {
  Bytes = Bytes.rtrim('\0');
  if (Bytes.empty())
    return;
  Object.Bytes.resize(Offset);
  Object.Bytes.insert(Object.Bytes.end(), Bytes.begin(), Bytes.end());
}

void Globals::writeBits(const APInt &Bits, uint64_t Offset,
                        DataObject &Object) {
  unsigned Width = Bits.getBitWidth();
  llvm::SmallVector<char, 16> Bytes;
  for (unsigned Low = 0; Low < Width; Low += 8)
    Bytes.push_back(static_cast<char>(
        Bits.extractBitsAsZExtValue(std::min(8U, Width - Low), Low)));
  if (Layout.isBigEndian())
    std::ranges::reverse(Bytes);
  writeBytes({Bytes.data(), Bytes.size()}, Offset, Object);
}

/// Unlike the elements of an array, lanes have no padding between them.
void Globals::writeVector(const Constant &C, uint64_t Offset,
                          DataObject &Object) {
  auto *Type = llvm::cast<llvm::FixedVectorType>(C.getType());
  unsigned Lanes = Type->getNumElements();
  unsigned LaneBits = Layout.getTypeSizeInBits(Type->getElementType());
  if (LaneBits % 8 == 0) {
    for (unsigned I = 0; I != Lanes; ++I)
      write(*C.getAggregateElement(I), Offset + uint64_t{I} * (LaneBits / 8),
            Object);
    return;
  }
  APInt Packed(Lanes * LaneBits, 0);
  for (unsigned I = 0; I != Lanes; ++I) {
    const Constant *Lane = C.getAggregateElement(I);
    unsigned Position = Layout.isBigEndian() ? Lanes - 1 - I : I;
    if (const auto *Int = dyn_cast<llvm::ConstantInt>(Lane))
      Packed.insertBits(Int->getValue(), Position * LaneBits);
    else if (!isa<llvm::UndefValue>(Lane))
      refuse("no relocation can compute " + quote(*Lane));
  }
  writeBits(Packed, Offset, Object);
}

void Globals::write(const Constant &C, uint64_t Offset, DataObject &Object) {
  if (isa<llvm::ConstantAggregateZero, llvm::ConstantPointerNull,
          llvm::UndefValue>(C))
    return;

  if (const auto *Data = dyn_cast<llvm::ConstantDataSequential>(&C)) {
    if (Layout.isBigEndian() == llvm::sys::IsBigEndianHost)
      return writeBytes(Data->getRawDataValues(), Offset, Object);
    for (uint64_t I = 0; I != Data->getNumElements(); ++I)
      write(*Data->getElementAsConstant(I),
            Offset + I * Data->getElementByteSize(), Object);
  } else if (const auto *Expr = dyn_cast<llvm::ConstantExpr>(&C)) {
    if (Expr->getOpcode() == Instruction::BitCast)
      write(*Expr->getOperand(0), Offset, Object);
    else
      writeExpression(C, Offset, Object);
  } else if (C.getType()->isVectorTy()) {
    writeVector(C, Offset, Object);
  } else if (const auto *Int = dyn_cast<llvm::ConstantInt>(&C)) {
    writeBits(Int->getValue(), Offset, Object);
  } else if (const auto *Float = dyn_cast<llvm::ConstantFP>(&C)) {
    writeBits(Float->getValueAPF().bitcastToAPInt(), Offset, Object);
  } else if (const auto *Struct = dyn_cast<llvm::ConstantStruct>(&C)) {
    const llvm::StructLayout *Fields = Types[C.getType()].Fields;
    for (unsigned I = 0; I != Struct->getNumOperands(); ++I)
      write(*Struct->getOperand(I), Offset + Fields->getElementOffset(I),
            Object);
  } else if (const auto *Array = dyn_cast<llvm::ConstantArray>(&C)) {
    uint64_t Stride = Types[C.getType()->getArrayElementType()].Stride;
    for (unsigned I = 0; I != Array->getNumOperands(); ++I)
      write(*Array->getOperand(I), Offset + I * Stride, Object);
  } else {
    writeExpression(C, Offset, Object);
  }
}

void Globals::writeExpression(const Constant &C, uint64_t Offset,
                              DataObject &Object) {
  unsigned Budget = MaxConstantDepth;
  std::optional<LinkTimeValue> Value = evaluate(C, Budget);
  unsigned Bits = Layout.getTypeSizeInBits(C.getType());
  if (Value && Value->isAbsolute())
    return writeBits(APInt(64, Value->Addend).zextOrTrunc(Bits), Offset,
                     Object);
  if (!Value || Value->Target == SymbolId::None || Bits % 8 != 0 ||
      !std::has_single_bit(Bits))
    return refuse("no relocation can compute " + quote(C));
  if (M[Value->Target].ThreadLocal != TLSModel::None)
    return refuse("the address of the thread-local '" + M[Value->Target].Name +
                  "' is not a constant");
  Object.Relocations.push_back({Offset, llvm::SignExtend64(Value->Addend, Bits),
                                Value->Target, Value->Minus,
                                static_cast<uint8_t>(Bits / 8)});
}

std::optional<std::pair<SymbolId, int64_t>>
Globals::findAddress(const Constant &C) {
  // An equivalent may need a new function, for which it is too late.
  const auto *Near = dyn_cast<llvm::DSOLocalEquivalent>(&C);
  unsigned Budget = MaxConstantDepth;
  std::optional<LinkTimeValue> Value =
      evaluate(Near ? *Near->getGlobalValue() : C, Budget);
  if (!Value || Value->Minus != SymbolId::None)
    return std::nullopt;
  return std::pair(Value->Target, static_cast<int64_t>(Value->Addend));
}

/// The result is right in as many low bits as the type of `C` has. Each step
/// takes one from `Budget`, since shared operands could make the walk
/// exponential.
std::optional<Globals::LinkTimeValue> Globals::evaluate(const Constant &C,
                                                        unsigned &Budget) {
  constexpr SymbolId None = SymbolId::None;
  if (const auto *GV = dyn_cast<llvm::GlobalValue>(&C)) {
    SymbolId Id = getSymbol(*GV);
    return Id == None ? std::nullopt : std::optional(LinkTimeValue{Id});
  }
  if (Budget == 0 || !C.getType()->isIntOrPtrTy() ||
      Layout.getTypeSizeInBits(C.getType()) > 64)
    return std::nullopt;
  --Budget;

  if (const auto *Int = dyn_cast<llvm::ConstantInt>(&C))
    return LinkTimeValue{None, None, Int->getZExtValue()};
  if (isa<llvm::ConstantPointerNull, llvm::UndefValue>(C))
    return LinkTimeValue{};
  if (const auto *Address = dyn_cast<llvm::BlockAddress>(&C))
    return LinkTimeValue{getLabel(*Address->getBasicBlock())};
  if (const auto *Near = dyn_cast<llvm::DSOLocalEquivalent>(&C))
    return LinkTimeValue{getNearEquivalent(*Near->getGlobalValue())};
  if (isa<llvm::NoCFIValue>(C))
    return evaluate(*llvm::cast<Constant>(C.getOperand(0)), Budget);

  const auto *Expr = dyn_cast<llvm::ConstantExpr>(&C);
  if (!Expr)
    return std::nullopt;
  std::optional<LinkTimeValue> Left = evaluate(*Expr->getOperand(0), Budget);
  if (!Left)
    return std::nullopt;

  if (Expr->isCast()) {
    unsigned From = Layout.getTypeSizeInBits(Expr->getOperand(0)->getType());
    if (Layout.getTypeSizeInBits(C.getType()) <= From)
      return Left;
    Left->Addend &= llvm::maskTrailingOnes<uint64_t>(From);
    return Left->isAbsolute() ? Left : std::nullopt;
  }
  if (const auto *GEP = dyn_cast<llvm::GEPOperator>(Expr)) {
    APInt Offset(Layout.getIndexTypeSizeInBits(C.getType()), 0);
    auto Lock = Types.lockContext();
    if (!GEP->accumulateConstantOffset(Layout, Offset))
      return std::nullopt;
    Left->Addend += Offset.getSExtValue();
    return Left;
  }

  unsigned Opcode = Expr->getOpcode();
  std::optional<LinkTimeValue> Right = evaluate(*Expr->getOperand(1), Budget);
  if (Right && Opcode == Instruction::Xor && Left->isAbsolute() &&
      Right->isAbsolute())
    return LinkTimeValue{None, None, Left->Addend ^ Right->Addend};
  if (!Right || (Opcode != Instruction::Add && Opcode != Instruction::Sub))
    return std::nullopt;
  if (Opcode == Instruction::Sub)
    Right = {Right->Minus, Right->Target, -Right->Addend};
  if (Left->Target == Right->Minus)
    Left->Target = Right->Minus = None;
  if (Left->Minus == Right->Target)
    Left->Minus = Right->Target = None;
  if ((Left->Target != None && Right->Target != None) ||
      (Left->Minus != None && Right->Minus != None))
    return std::nullopt;
  return LinkTimeValue{std::max(Left->Target, Right->Target),
                       std::max(Left->Minus, Right->Minus),
                       Left->Addend + Right->Addend};
}

} // namespace dagsel
