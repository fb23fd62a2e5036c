// Builds modules and compiles them. docs/embedding.md has the whole story.
//
// Every call is checked. The first mistake is kept, later calls do nothing, and
// finish() or load() returns it. So a front end need test only those two.
#pragma once

#include "dagsel/Embed/Options.h"
#include "dagsel/Embed/Result.h"
#include "dagsel/JIT/JITModule.h"
#include "dagsel/JIT/PlaceableCode.h"
#include "dagsel/JIT/Sites.h"
#include "dagsel/SelectionDAG/Opcodes.h"
#include "dagsel/SelectionDAG/ValueType.h"

#include <span>
#include <vector>

namespace dagsel::embed {

using dagsel::MVT;
namespace ISD = dagsel::ISD;

/// The default one names nothing.
template <typename Kind> struct Handle {
  uint64_t Bits = 0;
  explicit operator bool() const { return Bits != 0; }
  bool operator==(const Handle &) const = default;
};
/// A function or data. It lasts until the module is finished.
using Global = Handle<struct GlobalKind>;
/// The layout of a struct or a union. It lasts as long.
using CStruct = Handle<struct CStructKind>;
/// These three last until the function ends.
using Value = Handle<struct ValueKind>;
using Block = Handle<struct BlockKind>;
using Variable = Handle<struct VariableKind>;

/// For debug info. They last until the module is finished.
using SourceFile = Handle<struct SourceFileKind>;
using SourceType = Handle<struct SourceTypeKind>;

/// Lines and columns count from one, and zero stands for none.
struct Location {
  SourceFile File{};
  uint32_t Line = 0, Column = 0;
};

/// How a debugger shows the bytes of a basic type.
enum class Encoding : uint8_t { Signed, Unsigned, Float, Boolean, Character };

/// A span that may also be written as a list in braces, for use as an argument.
template <typename T> struct List : std::span<const T> {
  using std::span<const T>::span;
  List(std::initializer_list<T> Items)
      : std::span<const T>(Items.begin(), Items.size()) {}
};

/// A scalar or a vector within a CStruct.
struct Field {
  MVT Type{};
  uint32_t Offset = 0;
  /// RISC-V's ABI tells a pointer from an integer.
  bool IsPointer = false;
};

/// A parameter or a result.
struct Param {
  enum Passing : uint8_t {
    Plain,
    /// As C passes an unsigned, or a signed, type that is narrower than int.
    ZeroExtended,
    SignExtended,
    /// A pointer to `Size` bytes, of which the callee gets a copy.
    ByValue,
    /// A pointer to where a struct is returned.
    StructReturn,
    /// A pointer in the register that nested functions get their frame in.
    StaticChain,
  };
  Param(MVT Type, Passing How = Plain, uint32_t Size = 0, uint32_t Align = 8)
      : Type(Type), How(How), Size(Size), Align(Align) {}
  /// It is passed as C passes that struct. Its values are addresses: an
  /// argument or a result is copied from one, and arrives in a new stack slot.
  Param(CStruct Struct) : Param(MVT()) { this->Struct = Struct; }

  MVT Type;
  Passing How;
  uint32_t Size, Align;
  CStruct Struct{};
};

/// docs/legalization.md says which targets have each, and what it means.
enum class Convention : uint8_t {
  C,
  Fast,
  PreserveMost,
  PreserveAll,
  PreserveNone,
  Cold,
  /// Between two such functions, a tail call may have any arguments.
  Tail,
  Win64,
  SysV64,
  AAPCS,
  AAPCSWithVFP,
};

struct FunctionType {
  std::vector<Param> Results{}, Params{};
  bool IsVariadic = false;
  Convention Calling = Convention::C;
  /// If not, references may stay in registers while it runs.
  bool MayCollect = true;
};

/// Who can name a global. One that is never defined comes from elsewhere.
enum class Scope : uint8_t {
  Exported,
  /// Only the program or the library that it is linked into.
  Hidden,
  /// Only this module. The name may be empty.
  Local,
  /// Exported, but it may be overridden; undefined, it may be null.
  Weak,
};

struct Data {
  /// A pointer at `Offset` holds the address of `Target`, plus `Addend`.
  struct Address {
    uint64_t Offset = 0;
    Global Target{};
    int64_t Addend = 0;
  };
  static constexpr uint64_t MaxSize = INT32_MAX;

  std::string Bytes{};
  /// If it is more than that of `Bytes`, zeros follow them.
  uint64_t Size = 0;
  uint32_t Align = 16;
  bool IsConstant = false;
  /// In order of offset.
  std::vector<Address> Addresses{};
};

/// As in C++. NotAtomic is a plain access.
enum class Ordering : uint8_t {
  NotAtomic,
  Relaxed,
  Acquire,
  Release,
  AcquireRelease,
  SequentiallyConsistent,
};

struct Access {
  /// What the address is known to be a multiple of. That of an atomic access
  /// must be a multiple of its size, whatever this says.
  uint32_t Align = 1;
  bool IsVolatile = false;
  Ordering Order = Ordering::NotAtomic;

  // Promises to Options::RunOptimizer, about a plain load or store.

  /// Accesses of two different classes never overlap. Zero may overlap any.
  uint32_t AliasClass = 0;
  /// The bytes were set before any code had their address, and never change.
  bool IsReadOnly = false;
};

/// How often each way is taken, in any unit. If all are zero, nothing is known.
struct Weights {
  uint32_t IfTrue = 0, IfFalse = 0;
};

struct Case {
  int64_t Match;
  Block Target;
  uint32_t Weight = 0;
};

/// Which calls of a function Options::RunOptimizer replaces by its body.
enum class Inlining : uint8_t { IfSmall, Never, Always };

/// How one function is compiled.
struct FunctionOptions {
  /// If not empty, they take the place of the builder's processor, and come
  /// before its features.
  std::string_view CPU{}, Features{};
  /// Of its entry, if that is more than the target gives it.
  uint32_t Align = 1;
  /// How many no-ops it starts with, for others to patch.
  uint16_t NumEntryNops = 0;
  /// It touches each page as its stack grows, so as to skip no guard page.
  bool ProbesStack = true;
  bool KeepsFramePointer = false;
  bool OptimizeForSize = false;
  bool NoRedZone = false, NoJumpTables = false;
  /// It gets no unwind table, so no exception may pass through it.
  bool NoUnwinding = false;
  /// Unless it has floats or vectors of its own, it leaves their registers be.
  bool NoImplicitFloat = false;
  /// It calls setjmp, vfork or the like.
  bool CallsReturnsTwice = false;
  Inlining Inline = Inlining::IfSmall;
};

/// One thread at a time may use it; separate builders share nothing. Keep it
/// for many modules: making one takes longer than compiling a small function.
class Builder {
public:
  /// If the options are wrong, so is every module that is built.
  explicit Builder(const Options &How = {});
  Builder(const Builder &) = delete;
  Builder &operator=(const Builder &) = delete;
  ~Builder();

  /// The first mistake in this module, or nothing.
  const std::string &getError() const;
  /// Reports a mistake of the front end's own, in the same way.
  void fail(std::string_view Message);
  /// The integer type that addresses have.
  MVT getPointerType() const;

  // The module. After finish(), load() or takeCode() the next one begins,
  // empty.

  Global declareFunction(std::string_view Name, const FunctionType &Type,
                         Scope Where = Scope::Exported);
  Global declareData(std::string_view Name, Scope Where = Scope::Exported);
  /// Data of which each thread has a copy.
  Global declareThreadLocal(std::string_view Name,
                            Scope Where = Scope::Exported);
  void defineData(Global Name, const Data &Contents);
  /// A function whose calls go to `First` until JITModule::redirect sends them
  /// elsewhere. Without `First`, it is that of another module. The target is in
  /// a variable whose name is `Name` with ".target" after it.
  Global declareRedirectable(std::string_view Name, const FunctionType &Type,
                             Global First = {}, Scope Where = Scope::Exported);
  /// Another name for a place in a global that this module defines.
  void defineAlias(std::string_view Name, Global Of, int64_t Offset = 0,
                   Scope Where = Scope::Exported);
  /// It must come before the definition.
  void setSection(Global Of, std::string_view Name);
  /// The function runs when the module is loaded, or when it goes. A lower
  /// priority is constructed earlier, and destroyed later.
  void addConstructor(Global Function, uint16_t Priority = 65535);
  void addDestructor(Global Function, uint16_t Priority = 65535);
  /// Returns the bytes of the object, or the assembly.
  Result<std::string> finish();
  Result<JITModule> load(const JITOptions &Linking = {});
  /// For a client that places the code itself. The module may define no
  /// variable, and use no thread-local.
  Result<PlaceableCode> takeCode();

  // Functions, one at a time.

  /// Its entry block becomes the insert block.
  void beginFunction(Global Function, const FunctionOptions &How = {});
  /// Compiles it into the module.
  void endFunction();
  /// Ends it too, but stops after selection and leaves it undefined. The code
  /// lasts until another function ends, or the module does.
  Result<const MachineFunction *> selectFunction();

  Value getParam(unsigned Number);
  Block createBlock();
  /// Blocks may be filled in any order, and left and taken up again.
  void setInsertBlock(Block Where);
  Block getInsertBlock();
  /// It hardly ever runs, so it goes out of the way, with what leads only to
  /// it.
  void markCold(Block Rare);
  /// A global whose address jumpIndirectly takes for the block's.
  Global getLabel(Block Of);

  /// A variable starts as zero, and may be read and written in any block. It
  /// has no address, and lives in a register if it can.
  Variable createVariable(MVT Type);
  Value get(Variable From);
  void set(Variable To, Value New);

  // Values that any block may use. Given a vector type, constants are splats.

  /// `Number` is truncated or sign-extended.
  Value getInteger(MVT Type, int64_t Number);
  Value getFloat(MVT Type, double Number);
  /// An integer or a float of any width, from its bits, the lowest word first.
  Value getFromBits(MVT Type, List<uint64_t> Words);
  /// It may be another value at each use.
  Value getUndefined(MVT Type);
  /// For a redirectable function it reads the present target, and so is a value
  /// of the insert block.
  Value getAddress(Global Of);
  /// The address of new bytes in the frame.
  Value createStackSlot(uint64_t Size, uint32_t Align);

  // Values of the insert block. Only the blocks that it dominates may use them.

  /// Any node of docs/nodes.md that has no payload; also MEMCPY, MEMMOVE and
  /// MEMSET, DYNAMIC_STACKALLOC, and ATOMIC_LOAD, _STORE, _CMP_SWAP and _FENCE,
  /// which are sequentially consistent. MVT::Other is the type of no result.
  Value operation(ISD::NodeType Opcode, MVT Type, List<Value> Operands);
  /// The same with a number: the first lane of a subvector, the half of
  /// EXTRACT_ELEMENT, the width of SIGN_EXTEND_INREG, AssertZext or AssertSext,
  /// the depth of FRAMEADDR or RETURNADDR, or DYNAMIC_STACKALLOC's alignment.
  Value operationWith(ISD::NodeType Opcode, MVT Type, List<Value> Operands,
                      uint32_t Number);
  /// An operation whose result has the type of its first operand.
  Value binary(ISD::NodeType Opcode, Value Left, Value Right);
  /// The result is i1, or a vector of i1.
  Value compare(ISD::CondCode Condition, Value Left, Value Right);
  Value select(Value Condition, Value IfTrue, Value IfFalse);
  /// Takes lanes of both vectors, counted on from the first; -1 is any value.
  Value shuffle(Value First, Value Second, List<int> Lanes);
  /// Lane I is the lane of `Table` that lane I of `Indices` numbers, or zero if
  /// there is none. The lanes of the two are equally wide.
  Value shuffleBy(Value Table, Value Indices);
  Value load(MVT Type, Value Address, Access How = {});
  void store(Value Stored, Value Address, Access How = {});
  /// MEMCPY, MEMMOVE, MEMSET, MLOAD, MSTORE, MGATHER or MSCATTER. The alignment
  /// holds for each of its addresses.
  Value access(ISD::NodeType Opcode, MVT Type, List<Value> Operands,
               Access How);
  /// `Locality` is from 0, for data that is used once, to 3.
  void prefetch(Value Address, bool IsForWriting = false,
                unsigned Locality = 3);
  /// Applies ADD, SUB, AND, OR, XOR, USUBSAT, FADD, FSUB or any minimum or
  /// maximum to memory, or with ATOMIC_STORE replaces it. Returns the old
  /// value.
  Value updateAtomically(ISD::NodeType Opcode, Value Address, Value Operand,
                         Ordering Order = Ordering::SequentiallyConsistent);
  /// Returns the old value. Its second result tells whether it was replaced.
  Value compareExchange(Value Address, Value Expected, Value New,
                        Ordering Order = Ordering::SequentiallyConsistent);
  void fence(Ordering Order = Ordering::SequentiallyConsistent);
  /// Both return the first result, if there is one.
  Value call(Global Function, List<Value> Arguments);
  Value call(Value Address, const FunctionType &Type, List<Value> Arguments);
  /// Another result of the call or operation whose first result is given.
  Value getResult(Value First, unsigned Number);
  MVT getType(Value Of);

  // Each of these ends the insert block. None may lead to the entry block.

  void jump(Block Target);
  void branch(Value Condition, Block IfTrue, Block IfFalse, Weights Taken = {});
  void switchOn(Value Tested, List<Case> Cases, Block Default,
                uint32_t DefaultWeight = 0);
  /// `Address` must be that of one of this function's labels.
  void jumpIndirectly(Value Address);
  void ret(List<Value> Results = {});
  /// Returns what the call does, and takes no stack, or else it is a mistake.
  void tailCall(Value Address, const FunctionType &Type, List<Value> Arguments);
  void unreachable();

  // For language runtimes. docs/runtimes.md explains these.

  /// `Fields` has each member, of nested structs and of arrays too.
  CStruct declareCStruct(List<Field> Fields, uint32_t Size, uint32_t Align);

  /// Lets findSite tell of the trap, call or access that was built last. An
  /// access becomes volatile, and a call is never inlined.
  void tagLast(uint64_t Tag);
  /// Branches to a cold trap with that tag. A new insert block goes on.
  void trapIf(Value Condition, uint64_t Tag);

  /// Each call that the value outlives lists it for a collector, which may
  /// change it. Returns its argument.
  Value markReference(Value Address);
  /// A variable of the pointer type. All that it holds is marked in that way.
  Variable createReference();

  /// Keeps a register that C saves for the next two alone, in this function.
  /// Without a name it is the last such register. The caller sees what is
  /// written to it, unless `RestoresOnExit`.
  void pinRegister(std::string_view Name = {}, bool RestoresOnExit = false);
  Value getPinned();
  void setPinned(Value New);

  /// A block that runs for an exception of one of these types, which are
  /// type_info objects, or Global() for any. If there are none, or `CleansUp`,
  /// it runs for all others too.
  Block createLandingPad(List<Global> Caught = {}, bool CleansUp = false);
  /// Later calls go there if they throw, or with Block() leave the function.
  /// Each that has a pad ends its block, and a new insert block goes on.
  void setLandingPad(Block Pad);
  /// A value of the pad. Its second result, an i32, is the position in `Caught`
  /// of the type that matched, counted from one, or else zero.
  Value getException(Block Pad);
  /// As in C++. The first returns the address of the object that was thrown.
  Value beginCatch(Value Exception);
  void endCatch();
  /// Ends a cleanup and its block. The exception leaves the function.
  void resume(Value Exception);
  /// In the place of C++'s, for this function.
  void setPersonality(Global Routine);

  // Debug info, which never changes the code. Sizes and offsets are in bytes.

  SourceFile declareFile(std::string_view Path);
  // These four need a file to have been declared.
  SourceType declareBasicType(std::string_view Name, Encoding How,
                              uint32_t Size);
  /// With no type, it points to anything.
  SourceType declarePointerType(SourceType To = {});
  SourceType declareArrayType(SourceType Element, uint32_t Count);
  /// Its fields come later, so that they can point to it.
  SourceType declareStructType(std::string_view Name, uint32_t Size);
  void addField(SourceType Struct, std::string_view Name, SourceType Type,
                uint32_t Offset);
  /// `Of` must have been defined.
  void describeData(Global Of, std::string_view Name, SourceType Type,
                    Location Where);

  /// Gives the function that has been begun debug info. The next three need it.
  void describeFunction(std::string_view Name, Location Where,
                        SourceType Result = {});
  /// It holds for all that is built from now on, in any block.
  void setLocation(Location Where);
  /// `Parameter` counts from one, and is zero for a local variable.
  void describeVariable(Variable Of, std::string_view Name, SourceType Type,
                        unsigned Parameter = 0);
  /// The same for a variable that is in a stack slot.
  void describeSlot(Value Slot, std::string_view Name, SourceType Type,
                    unsigned Parameter = 0);

private:
  class Impl;
  std::unique_ptr<Impl> Self;
};

} // namespace dagsel::embed
