// Takes the input for the choices that make a random function, and compiles
// that. Code for the host is run and compared with the evaluator; scripts/fuzz
// does the same for the other targets, with the inputs that were kept.

#include "Fuzzer.h"
#include "Properties.h"

#include "dagsel/Compiler/Target.h"
#include "dagsel/Emit/TargetEmitter.h"
#include "dagsel/Emit/TargetLoader.h"
#include "dagsel/JIT/Image.h"

#include "llvm/Support/Alignment.h"

using namespace dagsel;
using namespace dagsel::test;

namespace {

/// As in test/Properties/Inputs/driver.c.
struct CompiledCase {
  void (*Run)(uint8_t *Buffer);
  const uint8_t *Bytes;
  uintptr_t Size, Seed, Kept;
};

/// UBSan would look for a type in the bytes before the function.
__attribute__((no_sanitize("undefined"))) void
runCase(const CompiledCase &Each) {
  constexpr size_t Alignment = 64;
  std::vector<uint8_t> Room(Each.Size + Alignment);
  uint8_t *Buffer =
      Room.data() + offsetToAlignedAddr(Room.data(), llvm::Align(Alignment));
  std::copy_n(Each.Bytes, Each.Size, Buffer);
  Each.Run(Buffer);
  const uint8_t *Wanted = Each.Bytes + Each.Size, *Free = Wanted + Each.Size;
  for (size_t At = 0; At != Each.Size; ++At)
    if ((Buffer[At] & ~Free[At]) != Wanted[At])
      reportFault("byte " + llvm::Twine(At) + " is " + llvm::Twine(Buffer[At]) +
                  ", not " + llvm::Twine(Wanted[At]));
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (Size == 0)
    return 0;
  uint8_t Last = Data[Size - 1];
  auto [Triple, Features] = Machines[Last / 4 % Machines.size()];
  CompilerOptions Options;
  Options.Triple = Triple;
  Options.Features = Features;
  Options.OptLevel = Last % 4;
  Options.Verify = true;
  std::string Flags = std::string(" with -mtriple=") + Triple +
                      " -mattr=" + Features + " -O" +
                      std::to_string(Options.OptLevel);

  std::unique_ptr<Subtarget> Target =
      cantFail(createSubtarget({Triple, "", Features}));
  const TargetLoader *Loader = Target->getEmitter().getLoader();
  bool IsHost = Loader && Loader->isHost();
  std::unique_ptr<jit::Image> Linked;
  if (IsHost)
    Options.TakeObject = [&](ObjectFile &Made, const TargetEmitter &Emitter) {
      return jit::linkObject(Made, Emitter, {}).moveInto(Linked);
    };
  llvm::SmallVector<char, 0> Object;
  llvm::raw_svector_ostream Out(Object);
  if (llvm::Error Failure = compileCases(
          Recipe{.Seed = 1, .HasRareFloats = IsHost, .Choices = {Data, Size}},
          Options, Out))
    reportFault(toString(std::move(Failure)) + Flags);
  if (!IsHost)
    return 0;
  llvm::Expected<embed::JITModule> Code = jit::startImage(std::move(Linked));
  if (!Code)
    reportFault(toString(Code.takeError()) + Flags);
  for (const CompiledCase *Each = Code->lookup<const CompiledCase>("Cases");
       Each->Run; ++Each)
    runCase(*Each);
  return 0;
}
