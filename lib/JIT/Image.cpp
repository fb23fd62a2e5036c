#include "dagsel/JIT/Image.h"

#include <unistd.h>

// The C library's, which no header declares for all.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
int __cxa_atexit(void (*)(void *), void *, void *) noexcept;
int __cxa_thread_atexit_impl(void (*)(void *), void *, void *) noexcept;
void __cxa_finalize(void *);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace dagsel::jit {

/// The C library gives its arguments only to constructors, so this one notes
/// them for those of modules. Nothing changes them later.
static int ProcessArgumentCount;
static char **ProcessArguments;
[[gnu::constructor(101)]] static void noteArguments(int Count, char **Values) {
  ProcessArgumentCount = Count;
  ProcessArguments = Values;
}

Image::~Image() {
  withdrawNames();
  letGo(Held);
}

void Image::start() { start(ProcessArgumentCount, ProcessArguments); }

void Image::start(int Count, char **Arguments) {
  // This way they also run if the process exits first.
  for (Routine &Destructor : Destructors)
    __cxa_atexit([](void *Slot) { (*static_cast<Routine *>(Slot))(); },
                 static_cast<void *>(&Destructor), this);
  HasExitHandlers |= !Destructors.empty() || Exports.contains("__dso_handle");
  for (Routine Constructor : Constructors)
    reinterpret_cast<void (*)(int, char **, char **)>(Constructor)(
        Count, Arguments, environ);
  HasStarted = true;
}

void Image::addRoutines(RoutineList Kind, llvm::ArrayRef<Routine> Pointers) {
  std::vector<Routine> &List = Kind.Destroys ? Destructors : Constructors;
  if (Kind.IsReversed)
    llvm::append_range(List, llvm::reverse(Pointers));
  else
    llvm::append_range(List, Pointers);
}

/// The C library cannot forget one, so it outlives the module if it runs early.
struct Image::ThreadDestructor {
  void (*Function)(void *);
  void *Object;
  /// Null once it has run.
  Image *Owner;
  ThreadDestructorMap::iterator Entry{};

  void run() {
    Image *Used = std::exchange(Owner, nullptr);
    if (!Used)
      return;
    {
      std::lock_guard Lock(Used->Mutex);
      Used->ThreadDestructors.erase(Entry);
    }
    Function(Object);
    letGo(Used->release());
  }
};

int Image::atThreadExit(void (*Function)(void *), void *Object, Image *Owner) {
  auto *Added = new ThreadDestructor{Function, Object, Owner};
  ++Owner->Users;
  {
    std::lock_guard Lock(Owner->Mutex);
    Added->Entry = Owner->ThreadDestructors.emplace(getThreadNumber(), Added);
  }
  // The address keeps the library that holds this code from being unloaded.
  return __cxa_thread_atexit_impl(
      [](void *Pointer) {
        auto *Due = static_cast<ThreadDestructor *>(Pointer);
        Due->run();
        delete Due;
      },
      Added, &ProcessArgumentCount);
}

void Image::runOwnThreadDestructors() {
  auto FindLatest = [&]() -> ThreadDestructor * {
    std::lock_guard Lock(Mutex);
    auto [First, End] = ThreadDestructors.equal_range(getThreadNumber());
    return First == End ? nullptr : std::prev(End)->second;
  };
  // The caller is one user. A destructor may register another.
  while (ThreadDestructor *Latest = Users > 1 ? FindLatest() : nullptr)
    Latest->run();
}

void Image::close() {
  withdrawNames();
  letGo(this);
}

void Image::letGo(llvm::ArrayRef<Image *> Images) {
  for (llvm::SmallVector<Image *, 8> Due(Images); !Due.empty();)
    if (Image *Next = Due.pop_back_val(); --Next->Holders == 0) {
      Next->runOwnThreadDestructors();
      Due.append(Next->release());
    }
}

Image::ImageList Image::release() {
  while (--Users == 0) {
    if (!std::exchange(HasExitHandlers, false)) {
      ImageList Others = std::move(Held);
      delete this;
      return Others;
    }
    // They may construct thread-locals, which become users again.
    ++Users;
    if (void *OwnHandle = Exports.lookup("__dso_handle").Address)
      __cxa_finalize(OwnHandle);
    __cxa_finalize(this);
    runOwnThreadDestructors();
  }
  return {};
}

bool Export::redirect(const void *Target) const {
  if (CanHoldAddress)
    std::atomic_ref(*static_cast<const void **>(Address)).store(Target);
  return CanHoldAddress;
}

llvm::Expected<embed::JITModule>
startImage(llvm::Expected<std::unique_ptr<Image>> Linked) {
  if (!Linked)
    return Linked.takeError();
  (*Linked)->start();
  return embed::JITModule(std::move(*Linked));
}

} // namespace dagsel::jit

namespace dagsel::embed {

JITModule::JITModule(std::unique_ptr<jit::Image> Loaded)
    : Self(std::move(Loaded)) {}
JITModule::JITModule(JITModule &&) noexcept = default;

JITModule &JITModule::operator=(JITModule &&Other) noexcept {
  JITModule(std::move(Other)).Self.swap(Self);
  return *this;
}

JITModule::~JITModule() {
  if (Self)
    Self.release()->close();
}

void *JITModule::lookup(std::string_view Name) const {
  return Self ? Self->Exports.lookup(Name).locate() : nullptr;
}

bool JITModule::redirect(std::string_view Name, const void *Target) const {
  return Self &&
         Self->Exports.lookup(jit::getTargetName(Name)).redirect(Target);
}

bool JITModule::holdsCode(const void *Address) const {
  return Self && jit::findImage(Address) == Self.get();
}

bool isLoadedCode(const void *Address) {
  return jit::findImage(Address) != nullptr;
}

} // namespace dagsel::embed
