// What a module's source declares: units, types, functions and variables, as a
// tree of DWARF's entries. It says nothing yet of the code.
#pragma once

#include "dagsel/DebugInfo/Term.h"
#include "dagsel/Support/Ids.h"

#include "llvm/ADT/StringMap.h"

#include <string>

namespace dagsel::debug {

/// Both count from one.
using EntryId = uint32_t;
using FileId = uint32_t;
/// What the front end knows a function, a block, a variable or a file by.
using Key = uintptr_t;

struct File {
  llvm::StringRef Directory, Name;
  /// In hexadecimal, or empty.
  llvm::StringRef MD5{};
};

struct Attribute {
  enum Kind : uint8_t {
    Flag,
    Number,
    /// These two keep their sign, whatever their type is.
    Unsigned,
    Signed,
    /// `Value` points at `Size` bytes.
    String,
    Bytes,
    Reference,
    SourceFile,
    /// `Size` terms from `Value` on.
    Expression,
    // Only the writer adds those below.
    /// The point `Value` of the function `Size`.
    CodeAddress,
    /// Of the function `Size`: from one point to another, the halves of
    /// `Value`.
    CodeSize,
    /// What ListWriter has returned.
    Locations,
    Ranges,
    /// `Value` bytes into the section `Size`.
    SectionOffset,
  };
  uint16_t Name = 0;
  Kind Role = Flag;
  uint32_t Next = 0, Size = 0;
  uint64_t Value = 0;

  llvm::StringRef getText() const {
    return {std::bit_cast<const char *>(static_cast<uintptr_t>(Value)), Size};
  }
};

struct Entry {
  uint16_t Tag = 0;
  /// A position among the units.
  uint32_t Unit = 0;
  EntryId Parent = 0, FirstChild = 0, LastChild = 0, NextSibling = 0;
  uint32_t FirstAttribute = 0, LastAttribute = 0;
};

struct Unit {
  EntryId Root = 0;
  FileId Source = 0;
  /// A linker is to find an index of its names, for gdb.
  bool ListsNames = false;
};

/// A front end may add all entries beforehand, and use their ids as keys. Or it
/// overrides the virtual functions, and adds them as they are asked for. Only
/// the writer asks, so that is on one thread and always in the same order.
///
/// All text must last until the file is written.
class Description {
public:
  virtual ~Description() = default;

  /// This comes before any entry is asked for.
  virtual void describeUnits() {}
  /// That of the first unit. It may be asked for before there is one.
  virtual FileId getMainFile() { return Units.front().Source; }
  /// The entry of a function, or of a block or a variable within `Parent`.
  virtual EntryId describe(Key Named, EntryId Parent);
  virtual FileId describeFile(Key Named) { return Named; }
  /// Whether a block declares variables, even if the code has lost them all.
  virtual bool hasVariables(Key /*Block*/) { return false; }
  /// Zero if it has none.
  virtual EntryId describeCallee(SymbolId) { return 0; }
  /// Adds what no function has led to.
  virtual void describeRest() {}

  EntryId addUnit(FileId Source);
  EntryId add(unsigned Tag, EntryId Parent);
  /// It gets its parent from describe(), so that parameters come in order.
  EntryId addDetached(unsigned Tag);
  /// One path has one id.
  FileId addFile(const File &Added);

  void set(EntryId Owner, unsigned Name, Attribute::Kind Role, uint64_t Value,
           uint32_t Size = 0);
  // These leave out what is false, zero or empty.
  void setFlag(EntryId Owner, unsigned Name, bool IsSet = true) {
    if (IsSet)
      set(Owner, Name, Attribute::Flag, 0);
  }
  void setNumber(EntryId Owner, unsigned Name, uint64_t Value) {
    if (Value != 0)
      set(Owner, Name, Attribute::Number, Value);
  }
  void setReference(EntryId Owner, unsigned Name, EntryId To) {
    if (To != 0)
      set(Owner, Name, Attribute::Reference, To);
  }
  void setString(EntryId Owner, unsigned Name, llvm::StringRef Text,
                 Attribute::Kind Role = Attribute::String) {
    if (!Text.empty())
      set(Owner, Name, Role, std::bit_cast<uintptr_t>(Text.data()),
          Text.size());
  }
  void setExpression(EntryId Owner, unsigned Name, llvm::ArrayRef<Term> Value);
  void setPlace(EntryId Owner, FileId In, unsigned Line);

  /// Null if the entry lacks it.
  const Attribute *find(EntryId Owner, unsigned Name) const;
  /// With its directory, unless that is the one of the unit.
  std::string getPath(FileId Id, const Unit &Within) const;

  /// 4 or 5.
  uint8_t Version = 5;
  /// If there is one, most of the output goes to sections for a file of this
  /// name, and there must be only one unit.
  std::string SplitFile;
  /// No function needs an unwind table but for a debugger.
  bool HasOnlyDebugFrames = false;
  /// The writer sets this if a thread-local's location can be written.
  bool LocatesThreadLocals = false;
  /// Of the first thing that could not be described.
  std::string Refusal;

  std::vector<Unit> Units;
  std::vector<Entry> Entries{1};
  std::vector<Attribute> Attributes{1};
  std::vector<File> Files{1};
  std::vector<Term> Terms;

private:
  void attach(EntryId Id, EntryId Parent);

  llvm::StringMap<FileId> FilesByPath;
};

} // namespace dagsel::debug
