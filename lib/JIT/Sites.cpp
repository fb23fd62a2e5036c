#include "dagsel/JIT/Sites.h"

#include "dagsel/JIT/Image.h"

#include <unwind.h>

namespace dagsel::embed {

static std::optional<Site> findSiteIn(const jit::Image *Owner,
                                      const void *Address) {
  if (!Owner)
    return std::nullopt;
  return SiteTable::find(Owner->Sites.begin(), Owner->Sites.end(),
                         reinterpret_cast<uintptr_t>(Address));
}

std::optional<Site> findSite(const void *Address) {
  return findSiteIn(jit::findImage(Address), Address);
}

void forEachActiveSite(void (*Visit)(void *, const ActiveSite &),
                       void *Context) {
  // NOLINTBEGIN(performance-no-int-to-ptr)
  auto VisitFrame = [&](_Unwind_Context *Frame) {
    int WasInterrupted = 0;
    uintptr_t Next = _Unwind_GetIPInfo(Frame, &WasInterrupted);
    const auto *Address = reinterpret_cast<const void *>(
        WasInterrupted ? Next : SiteTable::getCallAddress(Next));
    const jit::Image *Owner = jit::findImage(Address);
    if (std::optional<Site> Found = findSiteIn(Owner, Address))
      Visit(Context, {*Found, reinterpret_cast<char *>(_Unwind_GetGR(
                                  Frame, Owner->FramePointerNumber))});
  };
  // NOLINTEND(performance-no-int-to-ptr)
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Visitor) {
        (*static_cast<decltype(VisitFrame) *>(Visitor))(Frame);
        return _URC_NO_REASON;
      },
      &VisitFrame);
}

} // namespace dagsel::embed
