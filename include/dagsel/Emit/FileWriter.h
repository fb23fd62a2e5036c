// Turns machine code and a module's data into an ObjectFile or assembly text.
#pragma once

#include <functional>
#include <memory>

namespace llvm {
class Error;
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct MachineFunction;
class Module;
struct ObjectFile;
class TargetEmitter;

/// Symbols and data may be added to the module until `finish`.
class FileWriter {
public:
  virtual ~FileWriter() = default;

  /// Defines `MF.Info.Symbol`. `MF` has been through all of MachinePasses, and
  /// `Target` is the emitter of its subtarget. Errors do not name the function.
  virtual llvm::Error addFunction(const MachineFunction &MF,
                                  const TargetEmitter &Target) = 0;
  /// Writes the module's data and completes the file.
  virtual llvm::Error finish() = 0;
};

// `Target` is the emitter of the module's own subtarget. It, `M` and `Out` must
// outlive the writer.

using ObjectConsumer =
    std::function<llvm::Error(ObjectFile &, const TargetEmitter &)>;
/// `finish` passes the object on, unless it fails.
std::unique_ptr<FileWriter> createObjectBuilder(const Module &M,
                                                const TargetEmitter &Target,
                                                bool IsPIC,
                                                ObjectConsumer Consume);
/// For GNU as.
std::unique_ptr<FileWriter> createAssemblyWriter(const Module &M,
                                                 const TargetEmitter &Target,
                                                 bool IsPIC,
                                                 llvm::raw_ostream &Out);

} // namespace dagsel
