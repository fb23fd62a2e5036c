// The Builder's landing pads, which follow the Itanium ABI.

#include "Embed/BuilderImpl.h"
#include "dagsel/SelectionDAG/TargetLowering.h"
#include "dagsel/Support/ExceptionTable.h"

namespace dagsel::embed {

constexpr llvm::StringLiteral PersonalityOfCXX = "__gxx_personality_v0";

ExceptionTable &Builder::Impl::getExceptionTable() {
  check(!Recorded.Info.NoUnwindTable,
        "it has no unwind table, and so cannot catch exceptions");
  std::shared_ptr<ExceptionTable> &Table = Recorded.Runtime.Exceptions;
  if (!Table)
    Table = std::make_shared<ExceptionTable>();
  return *Table;
}

Value Builder::Impl::callLibrary(llvm::StringRef Name,
                                 std::span<const Value> Arguments,
                                 bool HasResult) {
  if (!checkInFunction())
    return {};
  SymbolId Callee = M.getOrDeclareFunction(Name);
  checkRole(Callee, Symbol::Function);
  StoredSignature Type;
  Type.Params.resize(Arguments.size(), {Pointer});
  Type.Results.resize(HasResult, {Pointer});
  return addCall(addLeaf(ISD::GlobalAddress, Pointer, index(Callee)), Type,
                 Arguments, /*IsTailCall=*/false);
}

void Builder::Impl::addUnwindEdge(Value Call) {
  constexpr uint32_t ReturnWeight = 1U << 20;
  auto First = static_cast<StepId>(Call.Bits);
  if (!check(!Recorded.Calls.back().IsTailCall,
             "a tail call cannot have a landing pad"))
    return;
  auto Returned = static_cast<BlockId>(Recorded.Blocks.size());
  Recorded.Blocks.emplace_back();
  // The pad gets no results.
  for (Step &Result : llvm::drop_begin(Recorded.Steps, First))
    Result.Block = Returned;
  BlockId Pad = Recorded.Runtime.Pad;
  addNode(ISD::BR_UNWIND, MVT::Other, {},
          Recorded.Steps[Recorded.Blocks[index(Pad)].First].Payload);
  Recorded.Edges.push_back({Pad, {}, 1});
  Recorded.Edges.push_back({Returned, {}, ReturnWeight});
  Recorded.Blocks[index(InsertBlock)].NumEdges = 2;
  InsertBlock = Returned;
}

std::optional<uint32_t> Builder::Impl::findPad(Block Pad) {
  std::optional<uint32_t> Id = find(Pad, Recorded.Blocks.size(), "a block");
  if (Id && check(Recorded.Blocks[*Id].IsPad,
                  "block " + llvm::Twine(*Id) + " is no landing pad"))
    return Id;
  return std::nullopt;
}

void Builder::setPersonality(Global Routine) {
  if (SymbolId Id = Self->find(Routine);
      Self->checkInFunction() && Self->checkRole(Id, Symbol::Function))
    Self->getExceptionTable().Personality = Id;
}

Block Builder::createLandingPad(List<Global> Caught, bool CleansUp) {
  Block Pad = createBlock();
  if (!Pad)
    return {};
  ExceptionTable &Table = Self->getExceptionTable();
  if (Table.Personality == SymbolId::None)
    Table.Personality = Self->M.getOrDeclareFunction(PersonalityOfCXX);
  // Each pad has its own run of types, so that a selector gives a position.
  std::vector<int32_t> Clauses;
  for (Global Type : Caught) {
    Table.Types.push_back(Type ? Self->find(Type) : SymbolId::None);
    Clauses.push_back(Table.Types.size());
  }
  if (CleansUp)
    Clauses.push_back(0);
  if (!Caught.empty())
    Table.Actions.push_back(std::move(Clauses));

  BlockId Before =
      std::exchange(Self->InsertBlock, static_cast<BlockId>(Pad.Bits));
  Self->Recorded.Blocks.back().IsPad = true;
  if (Value Exception =
          Self->addNode(Step::Landing, Self->Pointer, {},
                        Caught.empty() ? 0 : Table.Actions.size()))
    Self->addResult(Exception, MVT::i32);
  Self->InsertBlock = Before;
  return Pad;
}

void Builder::setLandingPad(Block Pad) {
  if (Self->checkInFunction())
    Self->Recorded.Runtime.Pad =
        static_cast<BlockId>(Pad ? Self->findPad(Pad).value_or(0) : 0);
}

Value Builder::getException(Block Pad) {
  std::optional<uint32_t> Id = Self->findPad(Pad);
  if (!Id)
    return {};
  return Self->makeHandle<Value>(Self->FunctionStamp,
                                 Self->Recorded.Blocks[*Id].First);
}

Value Builder::beginCatch(Value Exception) {
  return Self->callLibrary("__cxa_begin_catch", std::array{Exception},
                           /*HasResult=*/true);
}

void Builder::endCatch() { Self->callLibrary("__cxa_end_catch", {}); }

void Builder::resume(Value Exception) {
  if (!Self->checkInFunction())
    return;
  Tape::ForRuntime &Runtime = Self->Recorded.Runtime;
  BlockId Pad = std::exchange(Runtime.Pad, BlockId::Entry);
  const TargetLowering &Target = Self->Pipeline->getSubtarget().getLowering();
  if (Target.getPlatformABI().TracksCleanups && Runtime.Exceptions &&
      Self->M[Runtime.Exceptions->Personality].Name == PersonalityOfCXX)
    Self->callLibrary("__cxa_end_cleanup", {});
  else
    Self->callLibrary("_Unwind_Resume", std::array{Exception});
  unreachable();
  Runtime.Pad = Pad;
}

} // namespace dagsel::embed
