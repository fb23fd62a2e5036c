// The symbols and data of one object file. Functions are compiled one at a
// time, so their bodies are not kept here.
#pragma once

#include "dagsel/Support/Ids.h"
#include "dagsel/Support/TargetChoices.h"

#include "llvm/ADT/StringRef.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace dagsel {

namespace debug {
class Description;
} // namespace debug

enum class Linkage : uint8_t {
  External,
  Internal,
  /// Internal, and left out of the symbol table.
  Private,
  /// May be overridden if it is defined here, and null if it is not.
  Weak,
  Common,
};
enum class Visibility : uint8_t { Default, Hidden, Protected };
enum class TLSModel : uint8_t {
  None,
  GeneralDynamic,
  LocalDynamic,
  InitialExec,
  LocalExec
};

struct Symbol {
  enum Kind : uint8_t {
    Function,
    Data,
    /// The address of a block of the function `Base`. If that block does not
    /// survive, the label names the start of the function.
    Label,
    /// Another name for `Base + Offset`.
    Alias,
    /// A function whose address the resolver `Base` returns at load time.
    IndirectFunction,
  };
  llvm::StringRef Name;    ///< Owned by the Module. Empty for unnamed symbols.
  llvm::StringRef Section; ///< Empty for the default one.
  llvm::StringRef Comdat;  ///< Empty for none.
  int64_t Offset = 0;
  SymbolId Base = SymbolId::None;
  Kind Role = Function;
  Linkage Link = Linkage::External;
  Visibility Visible = Visibility::Default;
  TLSModel ThreadLocal = TLSModel::None;
  uint8_t Log2Align = 0;
  bool IsDefined = false;
  /// It resolves within the linked image, so code may address it directly.
  bool IsDSOLocal = false;
  /// The linker keeps it even if nothing refers to it.
  bool IsRetained = false;
  /// The compiler does, but the linker need not.
  bool IsUsed = false;
  /// The linker keeps or drops its comdat whole, but merges it with no other.
  bool KeepsDuplicates = false;
  /// It may be at any distance from the code. With `IsInLargeSection`, the
  /// linker is also told to put it where it takes no room that is near.
  bool IsFar = false, IsInLargeSection = false;
  /// The linker is told to put it near the global pointer.
  bool IsInSmallSection = false;
  /// Its `Section` takes no room in the file, whatever its name.
  bool IsInZeroSection = false;
  /// The linker keeps it only with this symbol, and in the same order.
  SymbolId Associated = SymbolId::None;
  /// Bytes that lie just before a function.
  llvm::StringRef Prefix{};

  /// Whether its distance from the code is fixed by linking. An undefined weak
  /// symbol may be null, which is far away.
  bool isNearCode() const {
    return IsDSOLocal && !IsFar && Role != IndirectFunction &&
           (IsDefined || Link != Linkage::Weak);
  }
};

/// `Size` bytes at `Offset` of a data object hold `Target - Minus + Addend`.
struct DataRelocation {
  uint64_t Offset = 0;
  int64_t Addend = 0;
  SymbolId Target = SymbolId::None;
  SymbolId Minus = SymbolId::None;
  uint8_t Size = 0;
};

struct DataObject {
  SymbolId Name = SymbolId::None;
  uint64_t Size = 0;
  /// The first bytes; the rest, up to `Size`, are zero.
  std::vector<uint8_t> Bytes;
  /// In order of offset.
  std::vector<DataRelocation> Relocations;
  bool IsConstant = false;
  /// Its address does not matter, so the linker may merge equal constants.
  bool IsMergeable = false;
};

/// A function that runs before or after main. Lower priorities start first.
struct Initializer {
  SymbolId Function = SymbolId::None;
  uint32_t Priority = 65535;
  /// If the linker drops the comdat of this symbol, it drops the entry too.
  SymbolId Owner = SymbolId::None;
};

class Module {
public:
  Module();
  Module(Module &&) noexcept;
  Module &operator=(Module &&) noexcept;
  ~Module();

  /// Copies the strings of `Prototype`. A name must not be added twice.
  SymbolId addSymbol(const Symbol &Prototype);
  /// A copy that lasts as long as the module.
  llvm::StringRef save(llvm::StringRef Text);
  /// Returns SymbolId::None if no symbol has that name.
  SymbolId findSymbol(llvm::StringRef Name) const;
  /// Finds the function, or declares it as external: for library calls.
  SymbolId getOrDeclareFunction(llvm::StringRef Name);

  const Symbol &operator[](SymbolId Id) const { return Symbols[index(Id)]; }
  Symbol &operator[](SymbolId Id) { return Symbols[index(Id)]; }
  /// One more than the last id. Ids start at 1.
  uint32_t getSymbolLimit() const { return Symbols.size(); }

  /// Gives the symbol `Object.Name` its contents and marks it as defined.
  void defineData(DataObject Object);
  const std::vector<DataObject> &data() const { return Data; }
  /// The contents of a constant that no other definition can replace, or null.
  const DataObject *findConstantData(SymbolId Id) const;

  /// Runs `Change` at a time when no other thread reads the module. Of the
  /// functions above, only getOrDeclareFunction does so by itself.
  void change(llvm::function_ref<void()> Change);
  /// Says how change() is to wait for that time. Null ends the sharing.
  void
  shareBetweenThreads(std::function<void(llvm::function_ref<void()>)> RunAlone);

  std::string SourceName;
  std::string TargetTriple;
  TargetChoices Choices;
  /// Text for the assembler, which comes before all else.
  std::string Assembly;
  /// It has such text, or a function may have inline assembly. An object is
  /// then made by way of an assembler.
  bool HasAssembly = false;
  /// Null unless it has debug info.
  std::shared_ptr<debug::Description> Debug;
  std::vector<Initializer> Constructors;
  std::vector<Initializer> Destructors;
  /// Whether each function, and each data object, gets a section of its own.
  bool FunctionSections = false, DataSections = false;

private:
  struct Tables;
  std::vector<Symbol> Symbols;
  std::vector<DataObject> Data;
  std::unique_ptr<Tables> Lookup;
};

} // namespace dagsel
