// All that a target must provide.
#pragma once

#include "dagsel/Support/TargetChoices.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace dagsel {

class TargetEmitter;
class TargetInstrInfo;
class TargetLowering;
struct TargetSelector;

struct SubtargetOptions {
  llvm::StringRef Triple;
  /// As for -mcpu, and as for -mattr: "+a,-b".
  llvm::StringRef CPU, Features;
  bool IsPIC = true;
  /// The features begin with a front end's list, which turns off all that its
  /// own version of LLVM knows and the processor lacks.
  bool IsForFunction = false;
  /// If not, code may call only what shared libraries have.
  bool LinksStaticLibraries = true;
  TargetChoices Choices{};
};

/// A target with one set of features. It does not change once it is made.
class Subtarget {
public:
  virtual ~Subtarget() = default;
  virtual const TargetLowering &getLowering() const = 0;
  virtual const TargetSelector &getSelector() const = 0;
  virtual const TargetInstrInfo &getInstrInfo() const = 0;
  virtual const TargetEmitter &getEmitter() const = 0;
};

} // namespace dagsel
