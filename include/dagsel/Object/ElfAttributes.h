// The section that tells a linker what the code assumes.
#pragma once

#include "dagsel/Support/ByteOrder.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <string>

namespace dagsel {

/// Its contents, in a little-endian file, for tags and values that hold for all
/// of that.
inline std::string wrapElfAttributes(llvm::StringRef Vendor,
                                     llvm::StringRef Tags) {
  // A size counts itself, and the tag before it if there is one.
  auto WithSize = [](std::string Head, const std::string &Body) {
    std::array<uint8_t, 4> Size{};
    writeNumber(Size.data(), Head.size() + Size.size() + Body.size(),
                Size.size(),
                /*IsBigEndian=*/false);
    return Head.append(Size.begin(), Size.end()) + Body;
  };
  constexpr char Version = 'A', OfWholeFile = 1;
  return Version + WithSize("", Vendor.str() + '\0' +
                                    WithSize({OfWholeFile}, Tags.str()));
}

} // namespace dagsel
