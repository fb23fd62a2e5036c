// The Builder's modules: their symbols, their data, and what becomes of them.

#include "Embed/BuilderImpl.h"
#include "Embed/References.h"
#include "dagsel/Embed/Convert.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/JIT/Detach.h"
#include "dagsel/JIT/Image.h"
#include "dagsel/JIT/Prepare.h"
#include "dagsel/Object/ObjectFile.h"

#include "llvm/ADT/Hashing.h"

namespace dagsel::embed {

using llvm::StringRef;
using llvm::Twine;

constexpr uint64_t MaxAlignment = uint64_t{1} << 28;

Builder::Impl::Impl(const Options &How)
    : IsPIC(How.IsPIC), EmitsAssembly(How.EmitAssembly),
      RunsOptimizer(How.Optimize && How.RunOptimizer),
      LastStamp(llvm::hash_value(this)), ModuleStamp(makeStamp()) {
  CompilerOptions Converted;
  if (!check(getCompilerOptions(How).moveInto(Converted)))
    return;
  Converted.TakeObject = [this](ObjectFile &Made,
                                const TargetEmitter &Target) -> llvm::Error {
    if (!ForJIT)
      return writeElf(Made, Target.getFormat().Elf, Out);
    *ForJIT = std::move(Made);
    return llvm::Error::success();
  };
  if (check(Compiler::create(M, Converted, Out).moveInto(Pipeline)))
    Pointer = Pipeline->getDAG().getPointerType();
}

void Builder::Impl::fail(const Twine &Mistake) {
  if (!Failure.empty())
    return;
  if (FunctionStamp != 0)
    Failure = ("in function '" + M[Recorded.Info.Symbol].Name + "': ").str();
  Failure += Mistake.str();
}

void Builder::Impl::failWith(const char *Mistake) { fail(Mistake); }

bool Builder::Impl::check(llvm::Error Problem) {
  if (Problem)
    fail(toString(std::move(Problem)));
  return Failure.empty();
}

bool Builder::Impl::checkAnyType(MVT VT) {
  unsigned Bits = VT.getScalarSizeInBits();
  bool IsFloat =
      VT.isFloatingPoint() &&
      (Bits == 16 || Bits == 32 || Bits == 64 || Bits == 128 || VT == MVT::f80);
  bool IsInteger = VT.isInteger() && Bits != 0 && Bits <= MaxIntegerBits;
  if ((!IsFloat && !IsInteger) || VT.getNumLanes() > MaxVectorLanes ||
      VT.getSizeInBits() > MaxVectorBits) [[unlikely]]
    fail(VT && VT != MVT::Other
             ? "the type " + VT.getName() + " is not supported"
             : "a value needs a type");
  return Failure.empty();
}

bool Builder::Impl::checkAlignment(uint64_t Align) {
  return check(std::has_single_bit(Align) && Align <= MaxAlignment,
               "the alignment " + Twine(Align) +
                   " is not a power of two up to 2^28");
}

SymbolId Builder::Impl::find(Global Name) {
  auto Id = static_cast<uint32_t>(Name.Bits);
  if (!check(Name.Bits >> 32 == ModuleStamp && Id < Declared.size() &&
                 Declared[Id],
             "a global is not one of this module"))
    return SymbolId::None;
  return static_cast<SymbolId>(Id);
}

bool Builder::Impl::checkRole(SymbolId Id, Symbol::Kind Role) {
  bool IsRedirectable = Redirectables.contains(index(Id));
  if (M[Id].Role != Role || IsRedirectable) [[unlikely]] {
    auto Describe = [](Symbol::Kind Kind) {
      return Kind == Symbol::Function ? "a function"
             : Kind == Symbol::Data   ? "data"
                                      : "a label";
    };
    fail("'" + M[Id].Name + "' is " +
         (IsRedirectable ? "redirectable" : Describe(M[Id].Role)) + ", not " +
         Describe(Role));
  }
  return Failure.empty();
}

const StoredSignature *Builder::Impl::findSignature(Global Name) {
  SymbolId Id = find(Name);
  if (!Redirectables.contains(index(Id)) && !checkRole(Id, Symbol::Function))
    return nullptr;
  return &*Declared[index(Id)];
}

bool Builder::Impl::convert(const FunctionType &Type,
                            StoredSignature &Converted) {
  static constexpr std::array<uint8_t, 6> Flags{0,
                                                ArgInfo::ZExt,
                                                ArgInfo::SExt,
                                                ArgInfo::ByVal,
                                                ArgInfo::SRet,
                                                ArgInfo::Nest};
  static_assert(index(Convention::Tail) == index(CallConv::Tail) &&
                index(Convention::AAPCSWithVFP) ==
                    index(CallConv::AAPCSWithVFP));
  bool HasStructs = false;
  auto Convert = [&](const std::vector<Param> &From, std::vector<ArgInfo> &To) {
    To.clear();
    To.reserve(From.size());
    for (const Param &P : From) {
      if (P.Struct) [[unlikely]] {
        HasStructs = true;
        To.push_back({Pointer});
        continue;
      }
      bool IsPointer = P.How >= Param::ByValue;
      if (!checkType(P.Type) ||
          !check(P.How < Flags.size(),
                 "a parameter is passed in no known way") ||
          !check(!IsPointer || (P.Type == Pointer && &From == &Type.Params),
                 "only a parameter that is a pointer can stand for a struct or "
                 "a frame") ||
          !check(P.How == Param::Plain || P.Type.isScalarInteger(),
                 "only an integer can be extended"))
        return;
      ArgInfo &Info = To.emplace_back(ArgInfo{P.Type, Flags[P.How]});
      if (P.How == Param::ByValue && checkAlignment(P.Align)) {
        Info.ByValSize = P.Size;
        Info.Log2ByValAlign = std::countr_zero(P.Align);
      }
    }
  };
  Convert(Type.Params, Converted.Params);
  Convert(Type.Results, Converted.Results);
  Converted.IsVariadic = Type.IsVariadic;
  Converted.MayCollect = Type.MayCollect;
  Converted.Convention = static_cast<CallConv>(Type.Calling);
  Converted.Structs.reset();
  return check(Type.Calling <= Convention::AAPCSWithVFP,
               "a calling convention is not known") &&
         check(Type.Results.size() <= SelectionDAG::MaxResults,
               "a function has more than 255 results") &&
         (!HasStructs || convertStructs(Type, Converted));
}

Global Builder::Impl::declare(std::string_view Text, Symbol::Kind Role,
                              Scope Where) {
  StringRef Name = Text;
  SymbolId Id = Name.empty() ? SymbolId::None : M.findSymbol(Name);
  Declared.resize(M.getSymbolLimit() + 1);
  if (!check(Where <= Scope::Weak, "'" + Name + "' has no known scope") ||
      !check(!Name.empty() || Where == Scope::Local,
             "only a local global can do without a name") ||
      !check(!Name.contains('\0'), "a name holds a zero byte") ||
      !check(!Declared[index(Id)], "'" + Name + "' is declared twice") ||
      !check(Id == SymbolId::None || Role == Symbol::Function,
             "'" + Name + "' is a function that compiled code calls"))
    return {};
  if (Id == SymbolId::None) {
    Symbol Named;
    Named.Name = Name;
    Id = M.addSymbol(Named);
  }
  Symbol &Made = M[Id];
  Made.Role = Role;
  Made.Link = Where == Scope::Local  ? Linkage::Internal
              : Where == Scope::Weak ? Linkage::Weak
                                     : Linkage::External;
  if (Where == Scope::Hidden)
    Made.Visible = Visibility::Hidden;
  Made.IsDSOLocal = Where == Scope::Local;
  Declared[index(Id)].emplace();
  return makeHandle<Global>(ModuleStamp, index(Id));
}

bool Builder::Impl::markDefined(SymbolId Id) {
  Symbol &S = M[Id];
  if (!check(!S.IsDefined, "'" + S.Name + "' is defined twice"))
    return false;
  S.IsDefined = true;
  S.IsDSOLocal |= !IsPIC || S.Visible == Visibility::Hidden;
  return true;
}

bool Builder::Impl::buildGraph() {
  if (Dispatcher && checkInFunction())
    endDispatcher();
  if (const Tape::ForRuntime &Marks = Recorded.Runtime;
      !(Marks.ReferenceValues.empty() && Marks.ReferenceVariables.empty()) &&
      checkInFunction() &&
      check(!Recorded.Info.NoUnwindTable || Recorded.Info.KeepFramePointer,
            "its references cannot be found without an unwind table or a frame "
            "pointer"))
    check(addStackMaps(Recorded, Pointer),
          "its stack maps list more than the limit of " +
              Twine(MaxListedReferences) + " references in all");
  bool IsWhole = checkInFunction();
  FunctionStamp = 0;
  if (IsWhole)
    cantFail(Pipeline->buildFunction([&](SelectionDAG &DAG) {
      Playback.play(Recorded, DAG);
      return llvm::Error::success();
    }));
  return IsWhole;
}

bool Builder::Impl::finishFile() {
  return check(FunctionStamp == 0, "the function has not been ended") &&
         check(Pipeline->finish());
}

std::string Builder::Impl::restart(std::optional<Module> *Last) {
  if (!Pipeline)
    return Failure;
  if (Module Ended = Pipeline->restart(); Last)
    *Last = std::move(Ended);
  Bytes.clear();
  ForJIT = nullptr;
  Declared.clear();
  Redirectables.clear();
  Layouts.clear();
  TypeSizes.clear();
  ModuleStamp = makeStamp();
  FunctionStamp = 0;
  return std::exchange(Failure, {});
}

Builder::Builder(const Options &How) : Self(std::make_unique<Impl>(How)) {}
Builder::~Builder() = default;

const std::string &Builder::getError() const { return Self->Failure; }
void Builder::fail(std::string_view Message) {
  Self->fail(Message.empty() ? "the front end gave up" : Message);
}
MVT Builder::getPointerType() const { return Self->Pointer; }

Global Builder::declareFunction(std::string_view Name, const FunctionType &Type,
                                Scope Where) {
  Global Made = Self->declare(Name, Symbol::Function, Where);
  if (Made && Self->convert(Type, *Self->Declared[index(Self->find(Made))]))
    return Made;
  return {};
}

Global Builder::declareData(std::string_view Name, Scope Where) {
  return Self->declare(Name, Symbol::Data, Where);
}

Global Builder::declareThreadLocal(std::string_view Name, Scope Where) {
  Global Made = declareData(Name, Where);
  if (Made)
    Self->M[Self->find(Made)].ThreadLocal = TLSModel::GeneralDynamic;
  return Made;
}

void Builder::defineData(Global Name, const Data &Contents) {
  DataObject Object;
  Object.Name = Self->find(Name);
  Symbol &Named = Self->M[Object.Name];
  if (!Self->checkRole(Object.Name, Symbol::Data) ||
      !Self->checkAlignment(Contents.Align) || !Self->markDefined(Object.Name))
    return;
  Named.Log2Align = std::countr_zero(Contents.Align);
  Object.Size = std::max<uint64_t>({Contents.Size, Contents.Bytes.size(), 1});
  if (!Self->check(Object.Size <= Data::MaxSize,
                   "'" + Named.Name + "' is past the limit of 2 GiB"))
    return;
  Object.Bytes.assign(Contents.Bytes.begin(), Contents.Bytes.end());
  Object.IsConstant = Contents.IsConstant;
  uint8_t Width = Self->Pointer.getStoreSize();
  uint64_t Free = 0;
  for (const Data::Address &Held : Contents.Addresses) {
    if (!Self->check(Held.Offset >= Free && Held.Offset < Object.Size &&
                         Width <= Object.Size - Held.Offset,
                     "an address in '" + Named.Name +
                         "' is out of order, or does not fit"))
      return;
    SymbolId Target = Self->find(Held.Target);
    Self->check(Self->M[Target].ThreadLocal == TLSModel::None &&
                    !Self->Redirectables.contains(index(Target)),
                "'" + Named.Name +
                    "' holds the address of a thread-local or of a "
                    "redirectable function, which is not fixed");
    Object.Relocations.push_back({.Offset = Held.Offset,
                                  .Addend = Held.Addend,
                                  .Target = Target,
                                  .Size = Width});
    Free = Held.Offset + Width;
    // Folds read the bytes of constants, and expect zeros here.
    for (uint64_t At = Held.Offset; At < std::min(Free, Object.Bytes.size());
         ++At)
      Object.Bytes[At] = 0;
  }
  if (Self->Failure.empty())
    Self->M.defineData(std::move(Object));
}

Global Builder::declareRedirectable(std::string_view Name,
                                    const FunctionType &Type, Global First,
                                    Scope Where) {
  Self->check(Where != Scope::Local && !Name.empty(),
              "a redirectable function needs a name that is not local");
  Global Cell = declareData(jit::getTargetName(Name), Where);
  SymbolId Id = Self->find(Cell);
  if (!Cell || !Self->convert(Type, *Self->Declared[index(Id)]))
    return {};
  if (First && Self->checkRole(Self->find(First), Symbol::Function)) {
    const StoredSignature &Own = *Self->Declared[index(Id)];
    const StoredSignature &Theirs = *Self->findSignature(First);
    Self->check(Own.Params == Theirs.Params && Own.Results == Theirs.Results &&
                    Own.IsVariadic == Theirs.IsVariadic &&
                    Own.Convention == Theirs.Convention,
                "'" + Twine(Name) + "' and its first target differ in type");
    uint32_t Width = Self->Pointer.getStoreSize();
    defineData(Cell,
               {.Size = Width, .Align = Width, .Addresses = {{0, First}}});
  }
  Self->Redirectables.insert(index(Id));
  return Self->Failure.empty() ? Cell : Global();
}

void Builder::defineAlias(std::string_view Name, Global Of, int64_t Offset,
                          Scope Where) {
  SymbolId Base = Self->find(Of);
  Self->check(Self->M[Base].Role != Symbol::Label &&
                  !Self->Redirectables.contains(index(Base)),
              "a label or a redirectable function cannot have an alias");
  SymbolId Id = Self->find(Self->declare(Name, Symbol::Alias, Where));
  if (!Self->markDefined(Id))
    return;
  Symbol &Alias = Self->M[Id];
  Alias.Base = Base;
  Alias.Offset = Offset;
  Alias.ThreadLocal = Self->M[Base].ThreadLocal;
}

void Builder::setSection(Global Of, std::string_view Name) {
  Symbol &Placed = Self->M[Self->find(Of)];
  if (Self->check(!Placed.IsDefined, "'" + Placed.Name +
                                         "' is given a section after its "
                                         "definition") &&
      Self->check(!StringRef(Name).contains('\0'), "a name holds a zero byte"))
    Placed.Section = Self->M.save(Name);
}

void Builder::Impl::addInitializer(std::vector<Initializer> &List,
                                   Global Function, uint16_t Priority) {
  if (SymbolId Id = find(Function); checkRole(Id, Symbol::Function))
    List.push_back({Id, Priority});
}

void Builder::addConstructor(Global Function, uint16_t Priority) {
  Self->addInitializer(Self->M.Constructors, Function, Priority);
}

void Builder::addDestructor(Global Function, uint16_t Priority) {
  Self->addInitializer(Self->M.Destructors, Function, Priority);
}

void Builder::endFunction() {
  if (Self->buildGraph() && Self->markDefined(Self->Recorded.Info.Symbol))
    Self->check(Self->Pipeline->compileFunction());
}

Result<const MachineFunction *> Builder::selectFunction() {
  if (Self->buildGraph()) {
    llvm::Expected<MachineFunction &> Code = Self->Pipeline->selectFunction();
    if (Code)
      return &*Code;
    Self->check(Code.takeError());
  }
  return Result<const MachineFunction *>::failure(Self->Failure);
}

Result<std::string> Builder::finish() {
  if (!Self->finishFile())
    return Result<std::string>::failure(Self->restart());
  std::string File = Self->Out.str().str();
  Self->restart();
  return File;
}

template <typename T, typename Linker>
Result<T> Builder::Impl::finishObject(Linker Link) {
  ObjectFile Object;
  ForJIT = &Object;
  if (!check(IsPIC && !EmitsAssembly,
             "the JIT needs position-independent code, and no assembly") ||
      !check(jit::checkLoadable(M)) || !finishFile())
    return Result<T>::failure(restart());
  // The resolver may use this builder to compile what is missing.
  std::optional<Module> Names;
  restart(&Names);
  return toResult(Link(Object, Pipeline->getSubtarget().getEmitter()));
}

Result<JITModule> Builder::load(const JITOptions &Linking) {
  for (SymbolId Wrapper : jit::claimWrappers(Self->M))
    if (Self->Failure.empty()) {
      jit::buildWrapper(Self->M, Wrapper, Self->Pipeline->getDAG());
      Self->check(Self->Pipeline->compileFunction());
    }
  return Self->finishObject<JITModule>(
      [&](ObjectFile &Object, const TargetEmitter &Target) {
        return jit::startImage(jit::linkObject(Object, Target, Linking));
      });
}

Result<PlaceableCode> Builder::takeCode() {
  Self->check(Self->M.Constructors.empty() && Self->M.Destructors.empty(),
              "code that the client places cannot have constructors or "
              "destructors");
  return Self->finishObject<PlaceableCode>(jit::detachObject);
}

} // namespace dagsel::embed
