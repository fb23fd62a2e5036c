// Reads the input as a `.dag` file, and compiles it if it is one.

#include "Fuzzer.h"

#include "dagsel/Compiler/Compiler.h"
#include "dagsel/DAGText/DAGReader.h"

#include "llvm/Support/MemoryBufferRef.h"

using namespace dagsel;

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Text(reinterpret_cast<const char *>(Data), Size);
  auto Reader = expectedToOptional(DAGReader::parse({Text, "input.dag"}));
  if (!Reader)
    return 0;
  CompilerOptions Options;
  Options.OptLevel = Size % 4;
  Options.Output = Size & 2 ? FileType::Assembly : FileType::Object;
  Options.Verify = true;
  if (llvm::Error Failure = compileModule(**Reader, Options, llvm::nulls())) {
    std::string Message = toString(std::move(Failure));
    // The reader's messages quote the input. And a snapshot may have target
    // nodes in shapes that no lowering makes.
    if (!Message.starts_with("input.dag:") && !Text.contains("stage"))
      test::checkRefusal(Message);
  }
  return 0;
}
