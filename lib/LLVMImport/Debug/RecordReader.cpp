#include "LLVMImport/Debug/RecordReader.h"

#include "LLVMImport/Debug/IRDescription.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/IntrinsicInst.h"

namespace dagsel {

using debug::Binding;
using llvm::DILocalScope;
using llvm::DILocation;

bool RecordReader::beginFunction(const llvm::Function &F,
                                 size_t NumInstructions, SelectionDAG &Graph) {
  const llvm::DISubprogram *Own = F.getSubprogram();
  if (!Own || !Own->getUnit() ||
      Own->getUnit()->getEmissionKind() == llvm::DICompileUnit::NoDebug)
    return false;
  Function = &F;
  DAG = &Graph;
  Notes = &Graph.getNotes();
  Notes->clear();
  reserveAmply(Notes->Locations, 2 * NumInstructions);
  reserveAmply(Notes->Bindings, NumInstructions);
  reserveAmply(Notes->Terms, NumInstructions);
  Graph.Info.Debug = Source = std::make_shared<debug::Function>();
  // Optimized code has about this many.
  size_t NumScopes = NumInstructions / 4, NumVariables = NumInstructions / 4;
  Source->Locations.reserve(NumInstructions + 2);
  Source->Scopes.reserve(NumScopes);
  Source->Variables.reserve(NumVariables);
  Source->Scopes.push_back({getKey(Own)});
  Source->Locations[debug::Function::Opening] = {getKey(Own->getFile()),
                                                 Own->getScopeLine()};
  Source->DescribesCalls = Own->areAllCallsDescribed();
  Scopes.clear();
  Scopes.reserve(NumScopes);
  Variables.clear();
  Variables.reserve(NumVariables);
  Assignments.clear();
  Homes.clear();
  Scopes[{Own, nullptr}] = 0;
  Last = nullptr;
  HasAssignments = HasLostStores = false;
  Current = 0;
  return true;
}

uint32_t RecordReader::addLocation(const DILocation &At, uint32_t Scope) {
  Source->Locations.push_back({getKey(At.getFile()), At.getLine(),
                               At.getColumn(), At.getDiscriminator(), Scope});
  return Source->Locations.size() - 1;
}

uint32_t RecordReader::getScope(const DILocalScope *Scope,
                                const DILocation *InlinedAt) {
  llvm::SmallVector<std::pair<const DILocalScope *, const DILocation *>, 8>
      Missing;
  uint32_t Id = 0;
  while (true) {
    Scope = Scope->getNonLexicalBlockFileScope();
    if (auto Found = Scopes.find({Scope, InlinedAt}); Found != Scopes.end()) {
      Id = Found->second;
      break;
    }
    const auto *Block = llvm::dyn_cast<llvm::DILexicalBlock>(Scope);
    if (!Block && !InlinedAt)
      break;
    Missing.emplace_back(Scope, InlinedAt);
    Scope = Block ? Block->getScope() : InlinedAt->getScope();
    InlinedAt = Block ? InlinedAt : InlinedAt->getInlinedAt();
  }
  for (auto [Inner, Call] : llvm::reverse(Missing)) {
    Source->Scopes.push_back(
        {getKey(Inner), Id, Source->Scopes[Id].Depth + 1,
         llvm::isa<llvm::DISubprogram>(Inner) ? addLocation(*Call, Id) : 0});
    Scopes[{Inner, Call}] = Id = Source->Scopes.size() - 1;
  }
  return Id;
}

uint32_t RecordReader::getVariable(const Record &Next) {
  const llvm::DILocalVariable *Named = Next.getVariable();
  const DILocation *InlinedAt = Next.getDebugLoc().getInlinedAt();
  auto [Found, IsNew] =
      Variables.try_emplace({Named, InlinedAt}, Source->Variables.size());
  if (IsNew) {
    auto [Size, IsNewType] = Sizes.try_emplace(Named->getRawType());
    if (IsNewType)
      if (uint64_t Bits = Named->getSizeInBits().value_or(0);
          Bits <= UINT32_MAX)
        Size->second = Bits;
    Source->Variables.push_back({getKey(Named),
                                 getScope(Named->getScope(), InlinedAt),
                                 Size->second, Named->getArg()});
  }
  return Found->second;
}

Binding &RecordReader::addBinding(const Record &Next) {
  Binding Made{index(DAG->getInsertBlock()), DAG->size(), getVariable(Next)};
  if (auto Part = Next.getExpression()->getFragmentInfo()) {
    Made.FirstBit = Part->OffsetInBits;
    Made.NumBits = Part->SizeInBits;
  }
  return Notes->Bindings.emplace_back(Made);
}

void RecordReader::bindToMemory(const Record &Next) {
  translate(Next, /*OfAddress=*/true, addBinding(Next));
}

/// A variable is in its memory from the time that both the store and the record
/// of an assignment have come. Until then, a record gives its value.
void RecordReader::readRecord(const Record &Next) {
  bool IsInMemory = Next.isDbgDeclare();
  if (Next.isDbgAssign() && !Next.isKillAddress())
    IsInMemory = (Assignments[Next.getAssignID()] |= SawRecord) & SawStore;
  HasAssignments |= Next.isDbgAssign();
  HasLostStores |= Next.isDbgAssign() && !IsInMemory;
  translate(Next, IsInMemory, addBinding(Next));
}

void RecordReader::noteStore(const llvm::Instruction &Store,
                             llvm::DIAssignID &Id) {
  HasAssignments = true;
  bool IsLate = (Assignments[&Id] |= SawStore) & SawRecord;
  auto IsOwn = [&](const Record &Each) {
    return Each.isDbgAssign() && Each.getAssignID() == &Id;
  };
  if (llvm::isa<llvm::AllocaInst>(Store) ||
      llvm::any_of(
          llvm::filterDbgVars(Store.getNextNode()->getDbgRecordRange()), IsOwn))
    return;
  for (const Record *Each : Id.getAllDbgVariableRecordUsers())
    if (IsLate && !Each->isKillAddress())
      bindToMemory(*Each);
    else if (!Each->isKillAddress())
      addBinding(*Each);
}

void RecordReader::returnToMemory(const llvm::Value &Pointer,
                                  uint64_t FirstByte, uint64_t EndByte) {
  const llvm::DataLayout &Layout = Function->getDataLayout();
  llvm::APInt Offset(Layout.getIndexTypeSizeInBits(Pointer.getType()), 0);
  const auto *Local = llvm::dyn_cast<llvm::AllocaInst>(
      Pointer.stripAndAccumulateConstantOffsets(Layout, Offset,
                                                /*AllowNonInbounds=*/true));
  llvm::MDNode *Id =
      Local ? Local->getMetadata(llvm::LLVMContext::MD_DIAssignID) : nullptr;
  if (!Id)
    return;
  for (const Record *Each :
       llvm::cast<llvm::DIAssignID>(Id)->getAllDbgVariableRecordUsers()) {
    if (Each->getAddress() != Local ||
        Each->getAddressExpression()->getNumElements() != 0)
      continue;
    bindToMemory(*Each);
    Binding &Made = Notes->Bindings.back();
    uint64_t Size = Made.NumBits != 0 ? Made.NumBits
                                      : Source->Variables[Made.Variable].Bits;
    uint64_t First = 8 * (Offset.getSExtValue() + FirstByte);
    uint64_t End = std::min(Size, 8 * (Offset.getSExtValue() + EndByte));
    if (First >= End) {
      Notes->Bindings.pop_back();
    } else if (End - First != Size) {
      Made.FirstBit += First;
      Made.NumBits = End - First;
    }
  }
}

/// A store is removed for the sake of a later write, which may have no record.
void RecordReader::noteWrite(const llvm::Instruction &I) {
  bool MayAssign =
      llvm::isa<llvm::AllocaInst>(I) ||
      (HasAssignments && llvm::isa<llvm::StoreInst, llvm::CallBase>(I));
  if (MayAssign && I.hasMetadataOtherThanDebugLoc())
    if (llvm::MDNode *Id = I.getMetadata(llvm::LLVMContext::MD_DIAssignID))
      return noteStore(I, *llvm::cast<llvm::DIAssignID>(Id));
  if (!HasLostStores)
    return;
  if (const auto *Store = llvm::dyn_cast<llvm::StoreInst>(&I)) {
    llvm::Type *Ty = Store->getValueOperand()->getType();
    if (Ty->isSingleValueType())
      returnToMemory(*Store->getPointerOperand(), 0,
                     Function->getDataLayout().getTypeStoreSize(Ty));
  } else if (const auto *Fill = llvm::dyn_cast<llvm::MemIntrinsic>(&I)) {
    if (const auto *Size = llvm::dyn_cast<llvm::ConstantInt>(Fill->getLength()))
      returnToMemory(*Fill->getRawDest(), 0, Size->getZExtValue());
  } else if (const auto *Call = llvm::dyn_cast<llvm::CallBase>(&I)) {
    const llvm::Function *Callee = Call->getCalledFunction();
    for (unsigned No = 0; No != Call->arg_size(); ++No) {
      llvm::Attribute Written =
          Call->getParamAttr(No, llvm::Attribute::Initializes);
      if (!Written.isValid() && Callee)
        Written = Callee->getParamAttribute(No, llvm::Attribute::Initializes);
      if (Written.isValid())
        for (const llvm::ConstantRange &Bytes : Written.getInitializes())
          returnToMemory(*Call->getArgOperand(No),
                         Bytes.getLower().getSExtValue(),
                         Bytes.getUpper().getSExtValue());
    }
  }
}

void RecordReader::read(const llvm::Instruction &I) {
  // Locations lie all over the heap, each just after its operands.
  if (const llvm::Instruction *Next = I.getNextNode())
    if (const llvm::MDNode *At = Next->getDebugLoc().getAsMDNode()) {
      __builtin_prefetch(At);
      __builtin_prefetch(reinterpret_cast<const char *>(At) - 32);
    }
  finishInstruction();
  if (!DAG->hasEndedBlock()) {
    const llvm::Instruction *Before = I.getPrevNode();
    if (Before && !llvm::isa<llvm::PHINode>(Before)) {
      noteWrite(*Before);
    } else if (HasLostStores && !llvm::isa<llvm::PHINode>(I) &&
               !I.getParent()->isLandingPad()) {
      const llvm::BasicBlock *From = I.getParent()->getSinglePredecessor();
      if (From && llvm::isa<llvm::InvokeInst>(From->back()))
        noteWrite(From->back());
    }
    if (I.DebugMarker)
      for (const llvm::DbgRecord &Each : I.DebugMarker->StoredDbgRecords)
        if (const auto *OfVariable = llvm::dyn_cast<Record>(&Each))
          readRecord(*OfVariable);
  }

  const auto *At =
      llvm::cast_if_present<DILocation>(I.getDebugLoc().getAsMDNode());
  if (At && At != Last) {
    bool IsInSameScope = Last && Last->getRawScope() == At->getRawScope() &&
                         Last->getRawInlinedAt() == At->getRawInlinedAt();
    if (IsInSameScope) {
      debug::Location Own = Source->Locations[LastLocation];
      Own.Line = At->getLine();
      Own.Column = At->getColumn();
      LastLocation = Source->Locations.size();
      Source->Locations.push_back(Own);
    } else {
      LastLocation =
          addLocation(*At, getScope(At->getScope(), At->getInlinedAt()));
    }
    Last = At;
  }
  Current = At ? LastLocation : 0;
}

} // namespace dagsel
