// What the two halves of the Builder share: the one for modules, and the one
// that records functions.
#pragma once

#include "Embed/Player.h"
#include "dagsel/Compiler/Compiler.h"
#include "dagsel/Embed/Builder.h"
#include "dagsel/Module/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/raw_ostream.h"

namespace dagsel {
struct StructLayout;
} // namespace dagsel

namespace dagsel::embed {

class Builder::Impl {
public:
  explicit Impl(const Options &How);

  /// Each check returns whether all is still well, and otherwise has recorded
  /// why not.
  bool check(bool Holds, const llvm::Twine &Mistake) {
    if (!Holds) [[unlikely]]
      fail(Mistake);
    return Failure.empty();
  }
  /// Making a Twine takes longer than most checks.
  bool check(bool Holds, const char *Mistake) {
    if (!Holds) [[unlikely]]
      failWith(Mistake);
    return Failure.empty();
  }
  bool check(llvm::Error Problem);
  bool checkType(MVT VT) {
    return VT == MVT::i64 || VT == MVT::i32 ? Failure.empty()
                                            : checkAnyType(VT);
  }
  bool checkAnyType(MVT VT);
  bool checkAlignment(uint64_t Align);
  [[gnu::cold]] void fail(const llvm::Twine &Mistake);
  [[gnu::cold, gnu::noinline]] void failWith(const char *Mistake);

  /// The upper half of a handle tells which module or function made it.
  template <typename H> H makeHandle(uint32_t Stamp, uint32_t Number) const {
    return {uint64_t{Stamp} << 32 | Number};
  }
  uint32_t makeStamp() { return ++LastStamp != 0 ? LastStamp : ++LastStamp; }

  // Builder.cpp
  /// None after a mistake.
  SymbolId find(Global Name);
  /// The type of a function, or else null.
  const StoredSignature *findSignature(Global Name);
  bool convert(const FunctionType &Type, StoredSignature &Converted);
  Global declare(std::string_view Name, Symbol::Kind Role, Scope Where);
  bool markDefined(SymbolId Id);
  bool checkRole(SymbolId Id, Symbol::Kind Role);
  void addInitializer(std::vector<Initializer> &List, Global Function,
                      uint16_t Priority);
  /// Ends the function, and leaves it in the compiler's graph.
  bool buildGraph();
  bool finishFile();
  /// Ends the module as an object for the JIT, and passes that to `Link`.
  template <typename T, typename Linker> Result<T> finishObject(Linker Link);
  /// Begins the next module, and returns the last one's mistake. `Last` keeps
  /// its names alive.
  std::string restart(std::optional<Module> *Last = nullptr);

  // Recorder.cpp
  bool checkInFunction() {
    return check(FunctionStamp != 0, "no function has been begun");
  }
  template <typename H>
  std::optional<uint32_t> find(H Named, size_t Limit, const char *What) {
    auto Number = static_cast<uint32_t>(Named.Bits);
    if (Named.Bits >> 32 == FunctionStamp && FunctionStamp != 0 &&
        Number < Limit && Failure.empty()) [[likely]]
      return Number;
    failToFind(What);
    return std::nullopt;
  }
  [[gnu::cold, gnu::noinline]] void failToFind(const char *What);
  /// Null after a mistake. It lasts until the next step is added.
  [[gnu::always_inline]] const Step *find(Value V) {
    std::optional<uint32_t> Id = find(V, Recorded.Steps.size(), "a value");
    if (Id && check(Recorded.Steps[*Id].VT != MVT::Other,
                    "an operation that has no result is used as a value"))
      return &Recorded.Steps[*Id];
    return nullptr;
  }
  /// Ends a step of the insert block, whose operands are the last ones.
  Value addStep(ISD::NodeType Opc, MVT VT, uint32_t NumOperands,
                uint64_t Payload);
  Value addLeaf(ISD::NodeType Opc, MVT VT, uint64_t Payload);
  Value addNode(ISD::NodeType Opc, MVT VT, std::span<const Value> Operands,
                uint64_t Payload = 0);
  void addResult(Value Of, MVT VT);
  Value addSlot(uint64_t Size, uint32_t Align);
  bool checkNumArguments(size_t Count, size_t NumFixed, bool IsVariadic);
  Value addCall(Value Address, const StoredSignature &Type,
                std::span<const Value> Arguments, bool IsTailCall);
  void addEdge(Block Target, uint32_t Weight = 0);
  void endDispatcher();
  bool checkTypeOf(Value V, MVT Wanted, const llvm::Twine &What);

  // Accesses.cpp
  /// The payload of a node. `Operation` is that of an ATOMIC_RMW.
  uint64_t describePlain(MVT VT, Access How) const;
  uint64_t describeAtomic(ISD::NodeType Opc, MVT VT, Access How,
                          AtomicOperation Operation = AtomicOperation::None);

  // Exceptions.cpp
  ExceptionTable &getExceptionTable();
  /// Its arguments and its result are pointers.
  Value callLibrary(llvm::StringRef Name, std::span<const Value> Arguments,
                    bool HasResult = false);
  void addUnwindEdge(Value Call);
  std::optional<uint32_t> findPad(Block Pad);

  // Structs.cpp
  class StructMover;
  /// `Converted` has a pointer for each struct so far.
  bool convertStructs(const FunctionType &Type, StoredSignature &Converted);
  void receiveStructs();
  void returnStruct(std::span<const Value> Results);
  /// A tail call that returns a struct also ends the block.
  Value addStructCall(Value Address, StoredSignature Type,
                      std::span<const Value> Arguments, bool IsTailCall);

  // Describer.cpp. Each that finds something gives zero after a mistake.
  debug::FileId find(SourceFile Named);
  debug::EntryId find(SourceType Named);
  /// With no type it gives zero too.
  debug::EntryId findIfAny(SourceType Named) { return Named ? find(Named) : 0; }
  debug::EntryId addType(unsigned Tag, std::string_view Name, uint64_t Size);
  bool checkDescribed();
  std::optional<uint32_t> addVariable(std::string_view Name, SourceType Type,
                                      unsigned Parameter, uint64_t Room);

  Module M;
  llvm::SmallVector<char, 0> Bytes;
  llvm::raw_svector_ostream Out{Bytes};
  /// If set, it takes the object, which then does not go to `Bytes`.
  ObjectFile *ForJIT = nullptr;
  /// Null if the options are wrong.
  std::unique_ptr<Compiler> Pipeline;
  MVT Pointer = MVT::i64;
  bool IsPIC, EmitsAssembly, RunsOptimizer;
  std::string Failure;

  uint32_t LastStamp, ModuleStamp;
  /// By symbol. None for those that only the compiler has asked for.
  std::vector<std::optional<StoredSignature>> Declared;
  /// Variables that have the signature of the function that they point to.
  llvm::DenseSet<uint32_t> Redirectables;

  std::vector<std::shared_ptr<const StructLayout>> Layouts;

  /// In bytes, by the entry of a source type.
  llvm::DenseMap<debug::EntryId, uint32_t> TypeSizes;

  /// Zero between functions.
  uint32_t FunctionStamp = 0;
  BlockId InsertBlock = BlockId::Entry;
  /// A label can serve only one indirect branch, so all go by way of this
  /// block, with their address in this variable. Block layout copies it back to
  /// them.
  Block Dispatcher;
  Variable Dispatched;
  /// If the function's type has structs: what getParam gives.
  std::vector<Value> StructParams;
  Tape Recorded;
  Player Playback;
  StoredSignature IndirectType;
};

} // namespace dagsel::embed
