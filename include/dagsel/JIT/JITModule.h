// Compiled code in the memory of this process.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

namespace dagsel::jit {
class Image;
} // namespace dagsel::jit

namespace dagsel::embed {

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
};

/// Owns the code and data of one module. It depends on nothing that made it,
/// and any thread may use or destroy it. Destroying it runs the module's
/// destructors and returns its memory to the system. If other threads have
/// `thread_local` objects of it to destroy, the last of them to end does that.
class JITModule {
public:
  explicit JITModule(std::unique_ptr<jit::Image> Loaded);
  JITModule(JITModule &&) noexcept;
  JITModule &operator=(JITModule &&) noexcept;
  ~JITModule();

  /// The address of a function or of data that is not local, or null.
  void *lookup(std::string_view Name) const;
  /// The same, as in `lookup<int(int)>("f")`.
  template <typename T> T *lookup(std::string_view Name) const {
    return reinterpret_cast<T *>(lookup(Name));
  }

private:
  std::unique_ptr<jit::Image> Self;
};

} // namespace dagsel::embed
