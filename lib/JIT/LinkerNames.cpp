#include "dagsel/JIT/LinkerNames.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace dagsel::jit {

using llvm::StringLiteral;
using llvm::StringRef;

/// Whether `Name` is `Family`, or that with a dot and a suffix.
static bool isInFamily(StringRef Name, StringRef Family) {
  return Name.consume_front(Family) && (Name.empty() || Name.front() == '.');
}

std::optional<RoutineList> findRoutineList(StringRef Section) {
  if (Section == ".preinit_array")
    return RoutineList{0, false, false};
  static constexpr struct {
    StringLiteral Name;
    bool IsReversed, Destroys;
  } Families[] = {{".init_array", false, false},
                  {".fini_array", false, true},
                  {".ctors", true, false},
                  {".dtors", true, true}};
  for (const auto &[Name, IsReversed, Destroys] : Families) {
    if (!isInFamily(Section, Name))
      continue;
    uint16_t Number = 0;
    if (!llvm::to_integer(Section.substr(Name.size() + 1), Number, 10))
      return RoutineList{UINT32_MAX, IsReversed, Destroys};
    // The older sections count their priorities down, and come first in a tie.
    uint32_t Priority = IsReversed ? UINT16_MAX - Number : Number;
    return RoutineList{2 * Priority + (IsReversed ? 1 : 2), IsReversed,
                       Destroys};
  }
  return std::nullopt;
}

bool needsLinker(StringRef Section) {
  static constexpr StringLiteral Families[] = {
      // Pieces of the two functions that the C library's start files open.
      ".init", ".fini",
      // Tables that the linker makes, or searches.
      ".eh_frame", ".eh_frame_hdr", ".got", ".plt", ".dynamic", ".dynsym",
      ".dynstr", ".hash", ".gnu.hash", ".rel", ".rela", ".tm_clone_table",
      // Requests for a loader, for libraries, and for a kind of stack.
      ".interp", ".deplibs", ".linker-options", ".note.GNU-stack",
      ".note.GNU-split-stack"};
  // Linkers disagree on the first. The profiler's runtime would look for the
  // second between bounds of its own.
  return Section.starts_with(".preinit_array.") ||
         Section.starts_with("__llvm_prf_") ||
         llvm::any_of(Families, [&](StringRef Family) {
           return isInFamily(Section, Family);
         });
}

bool hasBounds(StringRef Section) {
  return !Section.empty() && llvm::all_of(Section, [](char C) {
    return llvm::isAlnum(C) || C == '_';
  });
}

bool describesLinkedFile(StringRef Symbol) {
  static constexpr StringLiteral Names[] = {"__executable_start",
                                            "__ehdr_start",
                                            "__etext",
                                            "_etext",
                                            "_edata",
                                            "__bss_start",
                                            "_end",
                                            "_DYNAMIC",
                                            "_GLOBAL_OFFSET_TABLE_",
                                            "__preinit_array_start",
                                            "__preinit_array_end",
                                            "__init_array_start",
                                            "__init_array_end",
                                            "__fini_array_start",
                                            "__fini_array_end"};
  return llvm::is_contained(Names, Symbol);
}

} // namespace dagsel::jit
