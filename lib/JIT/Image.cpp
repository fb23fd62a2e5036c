#include "JIT/Image.h"

// The unwinder's and the C library's, which no header declares for all.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void __register_frame(void *);
void __deregister_frame(void *);
int __cxa_atexit(void (*)(void *), void *, void *) noexcept;
void __cxa_finalize(void *);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace dagsel::jit {

void Image::start() {
  IsStarted = true;
  if (FrameTable)
    __register_frame(FrameTable);
  // This way they also run if the process exits first.
  for (Routine &Destructor : Destructors)
    __cxa_atexit([](void *Slot) { (*static_cast<Routine *>(Slot))(); },
                 static_cast<void *>(&Destructor), this);
  HasExitHandlers |= !Destructors.empty();
  for (Routine Constructor : Constructors)
    Constructor();
}

Image::~Image() {
  if (!IsStarted)
    return;
  if (HasExitHandlers)
    __cxa_finalize(this);
  if (FrameTable)
    __deregister_frame(FrameTable);
}

} // namespace dagsel::jit

namespace dagsel::embed {

JITModule::JITModule(std::unique_ptr<jit::Image> Loaded)
    : Self(std::move(Loaded)) {}
JITModule::JITModule(JITModule &&) noexcept = default;
JITModule &JITModule::operator=(JITModule &&) noexcept = default;
JITModule::~JITModule() = default;

void *JITModule::lookup(std::string_view Name) const {
  return Self ? Self->Exports.lookup(Name) : nullptr;
}

} // namespace dagsel::embed
