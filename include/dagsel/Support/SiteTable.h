// From an address in compiled code back to its tag and its references. This is
// all that a program needs to read the section `dagsel_sites` of objects that
// were compiled ahead of time. It takes no lock and allocates nothing.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

namespace dagsel {

/// A trap, a call or an access to memory.
struct Site {
  /// Zero for a call that has only references.
  uint64_t Tag = 0;
  /// Where the references are that outlive the call, in bytes from the frame
  /// pointer of the function that makes it. A collector may change them.
  std::span<const int32_t> References{};
};

/// The section has one of these for each section of code. Its entries follow
/// it in order of address, and then their references.
struct SiteTable {
  static constexpr const char *SectionName = "dagsel_sites";

  struct Entry {
    /// From the base of the code.
    uint32_t Start, End;
    uint32_t TagLow, TagHigh;
    uint32_t FirstReference, NumReferences;
  };

  /// From this field.
  int32_t BaseOfCode;
  uint32_t NumEntries, NumReferences;

  /// An address within the call that returns to `ReturnAddress`. No call is
  /// shorter than two bytes, and in Thumb code the lowest bit is set.
  static uintptr_t getCallAddress(uintptr_t ReturnAddress) {
    return ReturnAddress - 2;
  }

  /// The site whose instruction has a byte at `Address`. The tables lie from
  /// `Begin` to `End`.
  static std::optional<Site> find(const void *Begin, const void *End,
                                  uintptr_t Address) {
    while (Begin < End) {
      const auto *Table = static_cast<const SiteTable *>(Begin);
      const auto *First = reinterpret_cast<const Entry *>(Table + 1);
      const Entry *Last = First + Table->NumEntries;
      const auto *References = reinterpret_cast<const int32_t *>(Last);
      uintptr_t Offset =
          Address - reinterpret_cast<uintptr_t>(Table) - Table->BaseOfCode;
      const Entry *Found = std::partition_point(
          First, Last, [&](const Entry &Each) { return Each.End <= Offset; });
      if (Found != Last && Found->Start <= Offset)
        return Site{uint64_t{Found->TagHigh} << 32 | Found->TagLow,
                    {References + Found->FirstReference, Found->NumReferences}};
      Begin = References + Table->NumReferences;
    }
    return std::nullopt;
  }
};

} // namespace dagsel
