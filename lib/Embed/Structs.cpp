// Passes the structs of C. To the front end each is an address. The tape gets
// the parameters and results that the target's ABI makes of it.

#include "Embed/BuilderImpl.h"
#include "dagsel/SelectionDAG/StructPassing.h"

namespace dagsel::embed {

using llvm::ArrayRef;
using llvm::Twine;

/// A function's type, as its front end sees it.
struct StructSignature {
  struct Item {
    /// Null for what is no struct.
    const StructLayout *Layout = nullptr;
    StructPassing How{};

    bool isInPieces() const {
      return Layout && How.Role == StructPassing::InPieces;
    }
    bool isInMemory() const { return Layout && !isInPieces(); }
  };
  std::vector<Item> Params;
  Item Result;
};

CStruct Builder::declareCStruct(List<Field> Fields, uint32_t Size,
                                uint32_t Align) {
  constexpr uint32_t MaxSize = 1 << 28;
  auto Made = std::make_shared<StructLayout>();
  Made->Size = Size;
  Made->Align = Align;
  if (!Self->checkAlignment(Align) ||
      !Self->check(!Fields.empty(), "a struct needs a field") ||
      !Self->check(Size % Align == 0 && Size <= MaxSize,
                   "the size of a struct must be a multiple of its alignment, "
                   "and at most 256 MiB"))
    return {};
  for (auto [Type, Offset, IsPointer] : Fields) {
    if (!Self->checkType(Type))
      return {};
    unsigned Bits = Type.getScalarSizeInBits();
    if (!Self->check(Type == MVT::f80 ||
                         (Bits >= 8 && Bits <= 128 &&
                          std::has_single_bit(Type.getSizeInBits())),
                     "C has no field of the type " + Type.getName()) ||
        !Self->check(uint64_t{Offset} + Type.getStoreSize() <= Size,
                     "the field at " + Twine(Offset) + " ends past its struct"))
      return {};
    Made->Fields.push_back({Type, Offset});
    Made->HasPointer |= IsPointer;
  }
  std::ranges::sort(Made->Fields, {}, [](const StructLayout::Field &Each) {
    return std::pair(Each.Offset, Each.VT.raw());
  });
  Self->Layouts.push_back(std::move(Made));
  return Self->makeHandle<CStruct>(Self->ModuleStamp, Self->Layouts.size() - 1);
}

bool Builder::Impl::convertStructs(const FunctionType &Type,
                                   StoredSignature &Converted) {
  auto Made = std::make_shared<StructSignature>();
  std::vector<ArgInfo> Plain = std::exchange(Converted.Params, {});
  auto Classify = [&](CStruct Named, bool IsResult) -> StructSignature::Item {
    auto Id = static_cast<uint32_t>(Named.Bits);
    if (!check(Named.Bits >> 32 == ModuleStamp && Id < Layouts.size(),
               "a struct is not one of this module"))
      return {};
    std::optional<StructPassing> How =
        Pipeline->getSubtarget().getLowering().classifyStruct(
            *Layouts[Id], Converted.view(), IsResult);
    if (!How) {
      fail("this target does not say how structs are passed");
      return {};
    }
    // A tail call would leave no frame for a copy to be in.
    if (How->Role == StructPassing::ByReference &&
        Type.Calling == Convention::Tail)
      How = {StructPassing::InMemory, Layouts[Id]->Align};
    for (const StructPassing::Piece &Each : How->Pieces)
      if (How->Role == StructPassing::InPieces)
        (IsResult ? Converted.Results : Converted.Params).push_back(Each.Info);
    return {Layouts[Id].get(), *How};
  };

  for (const Param &Result : Type.Results)
    if (Result.Struct &&
        check(Type.Results.size() == 1, "a struct must be the only result")) {
      Converted.Results.clear();
      Made->Result = Classify(Result.Struct, /*IsResult=*/true);
    }
  if (Made->Result.isInMemory())
    Converted.Params.push_back({Pointer, ArgInfo::SRet});
  for (auto [Given, Info] : llvm::zip(Type.Params, Plain)) {
    const auto &[Layout, How] = Made->Params.emplace_back(
        Given.Struct ? Classify(Given.Struct, /*IsResult=*/false)
                     : StructSignature::Item());
    if (Layout && How.Role == StructPassing::InMemory)
      Converted.Params.push_back(
          {.VT = Pointer,
           .Flags = ArgInfo::ByVal,
           .Log2ByValAlign = static_cast<uint8_t>(std::countr_zero(How.Align)),
           .ByValSize = Layout->Size});
    else if (!Layout || How.Role == StructPassing::ByReference)
      Converted.Params.push_back(Info);
  }
  Converted.Structs = std::move(Made);
  return Failure.empty();
}

/// Records the code that takes one struct apart, or puts it together.
class Builder::Impl::StructMover {
public:
  StructMover(Impl &Self, const StructSignature::Item &Moved)
      : Self(Self), Layout(*Moved.Layout), How(Moved.How), Room(Layout.Size) {
    for (const StructPassing::Piece &Each : How.Pieces)
      Room = std::max(Room, Each.Offset + Each.Info.VT.getStoreSize());
  }

  Value makeSlot() { return Self.addSlot(Room, Layout.Align); }
  Value copy(Value To, Value From) {
    MemOperand Mem = MemOperand::aligned(Layout.Align);
    Mem.Log2SourceAlign = Mem.Log2Align;
    Self.addNode(ISD::MEMCPY, MVT::Other,
                 std::array{To, From, getNumber(Layout.Size)}, Mem.pack());
    return To;
  }
  /// Appends what stands for the struct at `Address`.
  void send(Value Address, std::vector<Value> &Sent) {
    // A copy is also what may be read past its end, or is aligned further.
    if (How.Role == StructPassing::ByReference || Room != Layout.Size)
      Address = copy(makeSlot(), Address);
    else if (How.Align > Layout.Align)
      Address = copy(Self.addSlot(Room, How.Align), Address);
    if (How.Role != StructPassing::InPieces)
      return Sent.push_back(Address);
    for (const StructPassing::Piece &Each : How.Pieces)
      Sent.push_back(Self.addNode(ISD::LOAD, Each.Info.VT,
                                  std::array{locate(Address, Each)},
                                  describe(Each)));
  }
  /// Takes its pieces from the steps from `Next` on, and returns its address.
  Value receive(Value &Next) {
    Value Address = makeSlot();
    for (const StructPassing::Piece &Each : How.Pieces)
      Self.addNode(ISD::STORE, MVT::Other,
                   std::array{Value{Next.Bits++}, locate(Address, Each)},
                   describe(Each));
    return Address;
  }

private:
  Value getNumber(uint32_t Number) {
    return Self.addLeaf(ISD::Constant, Self.Pointer, Number);
  }
  Value locate(Value Address, const StructPassing::Piece &Each) {
    return Self.addNode(ISD::ADD, Self.Pointer,
                        std::array{Address, getNumber(Each.Offset)});
  }
  uint64_t describe(const StructPassing::Piece &Each) const {
    MemOperand Mem = MemOperand::aligned(Layout.Align).atOffset(Each.Offset);
    Mem.MemVT = Each.Info.VT;
    return Mem.pack();
  }

  Impl &Self;
  const StructLayout &Layout;
  const StructPassing &How;
  uint32_t Room;
};

void Builder::Impl::receiveStructs() {
  const StructSignature &Own = *Recorded.Own.Structs;
  auto Next = makeHandle<Value>(FunctionStamp, 1 + Own.Result.isInMemory());
  StructParams.clear();
  for (const StructSignature::Item &Each : Own.Params)
    StructParams.push_back(Each.isInPieces()
                               ? StructMover(*this, Each).receive(Next)
                               : Value{Next.Bits++});
  Recorded.Runtime.EndOfStructCall = Recorded.Steps.size();
}

bool StoredSignature::returnsStruct() const {
  return Structs && Structs->Result.Layout;
}

void Builder::Impl::returnStruct(std::span<const Value> Results) {
  if (!check(Results.size() == 1, "a return needs the address of its struct") ||
      !checkTypeOf(Results[0], Pointer, "the address of a struct"))
    return;
  const StructSignature::Item &Result = Recorded.Own.Structs->Result;
  std::vector<Value> Sent;
  if (StructMover Mover(*this, Result); Result.isInPieces())
    Mover.send(Results[0], Sent);
  else
    Mover.copy(makeHandle<Value>(FunctionStamp, 1), Results[0]);
  addNode(ISD::RET, MVT::Other, Sent);
}

Value Builder::Impl::addStructCall(Value Address, StoredSignature Type,
                                   std::span<const Value> Arguments,
                                   bool IsTailCall) {
  std::shared_ptr<const StructSignature> Whole = std::move(Type.Structs);
  const auto &[Params, Result] = *Whole;
  if (!checkNumArguments(Arguments.size(), Params.size(), Type.IsVariadic))
    return {};
  if (IsTailCall && Result.Layout)
    check(Recorded.Own.returnsStruct() &&
              *Recorded.Own.Structs->Result.Layout == *Result.Layout,
          "a tail call returns a struct that its caller does not");
  std::vector<Value> Sent;
  if (Result.isInMemory())
    Sent.push_back(IsTailCall ? makeHandle<Value>(FunctionStamp, 1)
                              : StructMover(*this, Result).makeSlot());
  for (auto [No, Given] : llvm::enumerate(Arguments))
    if (No >= Params.size() || !Params[No].Layout)
      Sent.push_back(Given);
    else if (checkTypeOf(Given, Pointer, "the address of a struct") &&
             check(!IsTailCall ||
                       Params[No].How.Role != StructPassing::ByReference,
                   "a tail call cannot pass a struct that goes by reference"))
      StructMover(*this, Params[No]).send(Given, Sent);

  Value Call = addCall(Address, Type, Sent, IsTailCall), Returned = Call;
  if (!Call)
    return {};
  if (IsTailCall && Result.Layout) {
    Sent.clear();
    for (size_t No = 0; No != Type.Results.size(); ++No)
      Sent.push_back({Call.Bits + No});
    addNode(ISD::RET, MVT::Other, Sent);
  } else if (Value Next = Call; Result.Layout) {
    Returned = Result.isInPieces() ? StructMover(*this, Result).receive(Next)
                                   : Sent.front();
  }
  Recorded.Runtime.StructCall = Call.Bits;
  Recorded.Runtime.EndOfStructCall = Recorded.Steps.size();
  return Returned;
}

} // namespace dagsel::embed
