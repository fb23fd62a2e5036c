#include "Catch.h"
#include "dagsel/Compiler/Compiler.h"
#include "dagsel/LLVMImport/LLVMImporter.h"

#include "llvm/Support/MemoryBufferRef.h"
#include "llvm/Support/raw_ostream.h"

using namespace dagsel;

TEST_CASE("one importer can be compiled for one target after another") {
  llvm::MemoryBufferRef Text("@pair = global { i8, ptr } { i8 1, ptr @pair }",
                             "pair.ll");
  auto Compile = [](LLVMImporter &Source, const char *Triple) {
    CompilerOptions Options;
    Options.Triple = Triple;
    Options.Output = FileType::Object;
    std::string Object;
    llvm::raw_string_ostream Out(Object);
    cantFail(compileModule(Source, Options, Out));
    return Object;
  };
  auto Shared = cantFail(LLVMImporter::parse(Text));
  for (const char *Triple :
       {"x86_64-linux-gnu", "thumbv7-linux-gnueabihf", "x86_64-linux-gnu"})
    CHECK(Compile(*Shared, Triple) ==
          Compile(*cantFail(LLVMImporter::parse(Text)), Triple));
}
