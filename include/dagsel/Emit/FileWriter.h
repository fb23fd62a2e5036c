// Turns machine code and a module's data into an ObjectFile or assembly text.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace llvm {
class Error;
class raw_ostream;
} // namespace llvm

namespace dagsel {

struct AssemblyJob;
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

/// Makes functions of what those with Info.MinimizeSize repeat, and passes all
/// on to `Next`. The emitters and the strings of the functions must last until
/// `finish`.
std::unique_ptr<FileWriter> createOutliner(Module &M,
                                           std::unique_ptr<FileWriter> Next);

/// Makes an object of text. dagsel/Assembler/Assembler.h has one.
using Assembler = llvm::Error(const AssemblyJob &);
/// `Cookie` is what the front end knows the line by, or zero.
using AssemblyWarner =
    std::function<void(const std::string &Message, uint64_t Cookie)>;
/// Adds the module's text to `Job`, which has its first part, and assembles it.
std::unique_ptr<FileWriter>
createAssemblingWriter(const Module &M, AssemblyJob Job, Assembler *Assemble);

} // namespace dagsel
