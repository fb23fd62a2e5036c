// From loaded code back to the tags and references that its front end gave.
#pragma once

#include "dagsel/Support/SiteTable.h"

namespace dagsel::embed {

using dagsel::Site;

/// The site whose instruction has a byte at `Address`, in any loaded module. A
/// signal handler may ask.
std::optional<Site> findSite(const void *Address);

/// A call that has yet to return, or an instruction that raised a signal.
struct ActiveSite : Site {
  /// Only that of a site with references means anything.
  char *FramePointer = nullptr;

  /// `Offset` is one of `References`.
  void *&getReference(int32_t Offset) const {
    return *reinterpret_cast<void **>(FramePointer + Offset);
  }
};

/// Visits those of the calling thread, innermost first. It uses the unwinder,
/// and so stops at a function that has no unwind table.
void forEachActiveSite(void (*Visit)(void *Context, const ActiveSite &),
                       void *Context);
template <typename Visitor> void forEachActiveSite(Visitor Visit) {
  forEachActiveSite(
      [](void *Context, const ActiveSite &Each) {
        (*static_cast<Visitor *>(Context))(Each);
      },
      &Visit);
}

} // namespace dagsel::embed
