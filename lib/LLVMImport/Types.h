// What LLVM's types become in the graph and in memory.
#pragma once

#include "dagsel/SelectionDAG/ValueType.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/DataLayout.h"

#include <array>
#include <mutex>
#include <vector>

namespace dagsel {

class TargetLowering;

/// A struct or an array that is used as a value is taken apart into at most
/// this many scalars and vectors.
inline constexpr unsigned MaxAggregateMembers = 1024;
/// Structs and arrays may nest this deep, since LLVM recurses on them.
inline constexpr unsigned MaxTypeDepth = 256;
/// The most that a function's fixed allocas, or one byval argument, may take.
inline constexpr uint64_t MaxStackObjectBytes = uint64_t{1} << 30;

struct TypeInfo {
  /// From one element of an array to the next. Zero if the type has no size.
  uint64_t Stride = 0;
  const llvm::StructLayout *Fields = nullptr;
  /// MVT::Other for aggregates and void; none if values of it are refused.
  MVT VT{};
  uint16_t NumMembers = 0;
  /// How many structs and arrays are nested here, up to MaxTypeDepth + 1.
  uint16_t Depth = 0;
  bool HasFixedSize = false;
};

/// A scalar or a vector within an aggregate.
struct Member {
  MVT VT;
  uint64_t Offset;
};

/// The address space of a collector's references, which is ordinary memory.
inline constexpr unsigned CollectedSpace = 1;

class TypeTable {
public:
  TypeTable(const llvm::DataLayout &Layout, std::mutex &ContextMutex)
      : Layout(Layout), ContextMutex(ContextMutex) {}

  /// Some questions to LLVM fill its caches or make constants. Threads hold
  /// this while they ask them.
  std::unique_lock<std::mutex> lockContext() const {
    return std::unique_lock(ContextMutex);
  }

  /// It says which address spaces there are besides the usual one.
  void setTarget(const TargetLowering &Lowering) { Target = &Lowering; }
  /// Whether a pointer into one of those has been looked up.
  bool hasSegments() const { return HasSegments; }

  /// A copy, since the next call may give the line to another type.
  TypeInfo operator[](llvm::Type *Ty) {
    CacheLine &Line = Cache[reinterpret_cast<uintptr_t>(Ty) / 8 % Cache.size()];
    if (Line.Key != Ty) [[unlikely]]
      refill(Line, Ty);
    return Line.Info;
  }

  llvm::Align getAlign(llvm::Type *Ty) const {
    auto Lock = lockContext();
    return Layout.getABITypeAlign(Ty);
  }

  /// Appends the members of a type whose values are supported.
  void flatten(llvm::Type *Ty, uint64_t Offset, std::vector<Member> &Members);
  /// How many members come before the part that `Path` leads to.
  unsigned countMembersBefore(llvm::Type *Ty, llvm::ArrayRef<unsigned> Path);
  /// Why values of this type are refused.
  std::string explainRefusal(llvm::Type *Ty);
  /// Why it does not count as having a fixed size.
  std::string explainSize(llvm::Type *Ty);

private:
  struct CacheLine {
    llvm::Type *Key = nullptr;
    TypeInfo Info;
  };

  void refill(CacheLine &Line, llvm::Type *Ty);
  TypeInfo lookUp(llvm::Type *Ty, unsigned Depth = 0);
  TypeInfo describeAggregate(llvm::Type *Ty, unsigned Depth);
  MVT getFirstClassType(llvm::Type *Ty);

  const llvm::DataLayout &Layout;
  std::mutex &ContextMutex;
  const TargetLowering *Target = nullptr;
  bool HasSegments = false;
  llvm::DenseMap<llvm::Type *, TypeInfo> Known;
  std::array<CacheLine, 256> Cache;
};

/// In quotes, and cut short if it is too long for a message.
std::string quoteText(llvm::StringRef Text);
std::string quote(const llvm::Type &Ty);
std::string quote(const llvm::Value &V);

} // namespace dagsel
