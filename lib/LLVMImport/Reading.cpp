#include "LLVMImport/Reading.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

using llvm::Error;
using llvm::Expected;
using llvm::StringRef;

namespace dagsel {

/// The variables, before the first function, that name many other globals.
static std::vector<StringRef> findLargeTables(llvm::SourceMgr &Sources,
                                              llvm::LLVMContext &Context) {
  using namespace llvm::lltok;
  constexpr unsigned LargeCount = 500;
  llvm::SMDiagnostic Ignored;
  llvm::LLLexer Lexer(Sources.getMemoryBuffer(1)->getBuffer(), Sources, Ignored,
                      Context);
  std::vector<StringRef> Tables;
  const char *Start = nullptr, *LastName = nullptr;
  unsigned NumNames = 0;
  auto EndVariable = [&](const char *End) {
    if (Start && NumNames > LargeCount)
      Tables.emplace_back(Start, End - Start);
    NumNames = 0;
  };
  for (Kind Last = Eof;; Last = Lexer.getKind()) {
    Kind Token = Lexer.Lex();
    if (Token == Eof || Token == llvm::lltok::Error)
      return {};
    if (Token == kw_define || Token == kw_declare) {
      EndVariable(Lexer.getLoc().getPointer());
      Start = nullptr;
      if (Token == kw_define)
        return Tables;
    } else if (Token == GlobalVar || Token == GlobalID) {
      LastName = Lexer.getLoc().getPointer();
      ++NumNames;
    } else if (Token == equal && (Last == GlobalVar || Last == GlobalID)) {
      EndVariable(LastName);
      // Numbered globals must stay in order.
      Start = Last == GlobalVar ? LastName : nullptr;
    }
  }
}

/// LLVM's parser makes a constant anew whenever a global that it names gets its
/// definition, so a table of the functions that follow it takes quadratic time.
static std::string moveToEnd(StringRef Text, llvm::ArrayRef<StringRef> Tables) {
  std::string Moved;
  Moved.reserve(Text.size() + 1);
  const char *Done = Text.begin();
  for (StringRef Table : Tables)
    Moved.append(std::exchange(Done, Table.end()), Table.begin());
  Moved.append(Done, Text.end()).push_back('\n');
  for (StringRef Table : Tables)
    Moved += Table;
  return Moved;
}

static Expected<std::unique_ptr<llvm::Module>>
runParser(llvm::SourceMgr &Sources, unsigned File, llvm::LLVMContext &Context) {
  const llvm::MemoryBuffer &Text = *Sources.getMemoryBuffer(File);
  auto IR = std::make_unique<llvm::Module>(Text.getBufferIdentifier(), Context);
  llvm::SMDiagnostic Diagnostic;
  // Upgrading debug info would run the verifier, and abort if that failed.
  if (!llvm::LLParser(Text.getBuffer(), Sources, Diagnostic, IR.get(), nullptr,
                      Context)
           .Run(/*UpgradeDebugInfo=*/false))
    return IR;
  // Quoting the line of an object file would send its bytes to the terminal.
  if (Diagnostic.getLineContents().contains('\0'))
    return llvm::createFileError(
        Text.getBufferIdentifier(),
        llvm::createStringError("the file is binary, but not LLVM bitcode"));
  std::string Message;
  llvm::raw_string_ostream OS(Message);
  Diagnostic.print(nullptr, OS, /*ShowColors=*/false, /*ShowKindLabel=*/false);
  return llvm::createStringError(StringRef(Message).rtrim());
}

static Expected<std::unique_ptr<llvm::Module>>
parseText(llvm::MemoryBufferRef Buffer, llvm::LLVMContext &Context) {
  // The lexer needs a null at the end, and knows no byte order mark.
  StringRef Text = Buffer.getBuffer(), Name = Buffer.getBufferIdentifier();
  Text.consume_front("\xEF\xBB\xBF");
  if (Text.starts_with("\xFF\xFE") || Text.starts_with("\xFE\xFF"))
    return llvm::createFileError(
        Name,
        llvm::createStringError("the file is in UTF-16; save it as UTF-8"));
  llvm::SourceMgr Sources;
  auto AddFile = [&](StringRef Contents) {
    return Sources.AddNewSourceBuffer(
        llvm::MemoryBuffer::getMemBufferCopy(Contents, Name), {});
  };
  unsigned Original = AddFile(Text);

  if (std::vector<StringRef> Tables = findLargeTables(Sources, Context);
      !Tables.empty()) {
    Text = Sources.getMemoryBuffer(Original)->getBuffer();
    auto IR = runParser(Sources, AddFile(moveToEnd(Text, Tables)), Context);
    if (IR)
      return IR;
    // The message must point into the text as it was written.
    consumeError(IR.takeError());
  }
  return runParser(Sources, Original, Context);
}

static Expected<std::unique_ptr<llvm::Module>>
parseBitcode(llvm::MemoryBufferRef Buffer, llvm::LLVMContext &Context) {
  Expected<std::unique_ptr<llvm::Module>> IR =
      llvm::parseBitcodeFile(Buffer, Context);
  if (!IR)
    return llvm::createStringError(
        Buffer.getBufferIdentifier() +
        ": the bitcode is truncated or invalid: " + toString(IR.takeError()));
  // The reader does this itself, unless a tool has turned off its upgrade.
  if (unsigned Version = llvm::getDebugMetadataVersionFromModule(**IR);
      Version != llvm::DEBUG_METADATA_VERSION &&
      !(*IR)->debug_compile_units().empty() && llvm::StripDebugInfo(**IR))
    Context.diagnose(llvm::DiagnosticInfoDebugMetadataVersion(**IR, Version));
  return IR;
}

Expected<std::unique_ptr<llvm::Module>> readModule(llvm::MemoryBufferRef Buffer,
                                                   llvm::LLVMContext &Context) {
  StringRef Bytes = Buffer.getBuffer();
  return llvm::isBitcode(Bytes.bytes_begin(), Bytes.bytes_end())
             ? parseBitcode(Buffer, Context)
             : parseText(Buffer, Context);
}

Error verifyModule(llvm::Module &IR, bool &HasLostDebugInfo) {
  bool HasBrokenDebugInfo = false;
  if (!llvm::verifyModule(IR, nullptr, &HasBrokenDebugInfo)) {
    HasLostDebugInfo |= HasBrokenDebugInfo && llvm::StripDebugInfo(IR);
    return Error::success();
  }

  std::string Report;
  llvm::raw_string_ostream OS(Report);
  for (const llvm::Function &F : IR)
    if (!F.isDeclaration() && llvm::verifyFunction(F, &OS))
      return llvm::createStringError(
          "in function '" + F.getName() +
          "': invalid IR: " + StringRef(Report).rtrim());
  llvm::verifyModule(IR, &OS, &HasBrokenDebugInfo);
  return llvm::createStringError("invalid IR: " + StringRef(Report).rtrim());
}

} // namespace dagsel
