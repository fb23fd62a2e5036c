// Compiled code in the memory of this process.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace dagsel::jit {
class Image;
struct Namespace;
} // namespace dagsel::jit

namespace dagsel::embed {

/// The modules that are loaded into one can use each other's symbols by name.
/// Any thread may use it, and it may be destroyed before they are.
class JITNamespace {
public:
  JITNamespace();
  JITNamespace(const JITNamespace &) = delete;
  JITNamespace &operator=(const JITNamespace &) = delete;

  /// As those of JITModule, for the module that defines `Name`.
  void *lookup(std::string_view Name) const;
  template <typename T> T *lookup(std::string_view Name) const {
    return reinterpret_cast<T *>(lookup(Name));
  }
  bool redirect(std::string_view Name, const void *Target) const;

private:
  friend class jit::Image;
  std::shared_ptr<jit::Namespace> Self;
};

struct JITOptions {
  /// It is asked first about each symbol that the module uses but does not
  /// define, and returns null for one that it does not know.
  std::function<void *(std::string_view Name)> Resolve{};
  /// Whether the rest are looked for in the process, as by dlsym.
  bool SearchProcess = true;
  /// Whether the functions are added to /tmp/perf-PID.map, for perf.
  bool WritePerfMap = false;
  /// Whether gdb is told of them.
  bool RegisterWithGDB = false;
  /// Whether their code and their lines are added to /tmp/jit-PID.dump, for
  /// `perf inject --jit`.
  bool WriteJitDump = false;
  /// If given, it is searched after `Resolve` and before the process, and it
  /// gets the module's symbols, except the hidden ones.
  const JITNamespace *Namespace = nullptr;
};

/// Owns the code and data of one module. It depends on nothing that made it,
/// and any thread may use or destroy it. Destroying it runs the module's
/// destructors and frees its memory. That waits for the modules that use its
/// symbols through a namespace, and for other threads that have `thread_local`
/// objects of it to destroy.
class JITModule {
public:
  explicit JITModule(std::unique_ptr<jit::Image> Loaded);
  JITModule(JITModule &&) noexcept;
  JITModule &operator=(JITModule &&) noexcept;
  ~JITModule();

  /// The address of a function or of data that is not local, or null. That of a
  /// thread-local is the calling thread's.
  void *lookup(std::string_view Name) const;
  /// The same, as in `lookup<int(int)>("f")`.
  template <typename T> T *lookup(std::string_view Name) const {
    return reinterpret_cast<T *>(lookup(Name));
  }
  /// Makes later calls of a redirectable function go to `Target`, while other
  /// threads run. It fails if the module defines no such function.
  bool redirect(std::string_view Name, const void *Target) const;
  /// Whether that lies in its code or constants. A signal handler may ask.
  bool holdsCode(const void *Address) const;

private:
  std::unique_ptr<jit::Image> Self;
};

/// Whether any module holds it. A signal handler may ask.
bool isLoadedCode(const void *Address);

} // namespace dagsel::embed
