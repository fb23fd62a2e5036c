#include "dagsel/View/SourceFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace dagsel::view {

std::string SourceFiles::describeLine(llvm::StringRef Path, unsigned Line) {
  auto [Found, IsNew] = Files.try_emplace(Path);
  File &Source = Found->second;
  // A pipe or a device might never end.
  if (IsNew && llvm::sys::fs::is_regular_file(Path))
    if (auto Read = llvm::MemoryBuffer::getFile(Path))
      Source.Text = std::move(*Read);
  if (IsNew && Source.Text) {
    llvm::StringRef Text = Source.Text->getBuffer();
    Text.consume_front("\xEF\xBB\xBF");
    Text.split(Source.Lines, '\n');
  }

  // A generated file may be one long line.
  constexpr size_t MaxLength = 200;
  llvm::StringRef Text = !Source.Text ? "(the file cannot be read)"
                         : Line > Source.Lines.size()
                             ? "(the file is shorter)"
                             : Source.Lines[Line - 1].trim();
  std::string Whole = (llvm::sys::path::filename(Path) + ":" +
                       llvm::Twine(Line) + ": " + Text.take_front(MaxLength))
                          .str();
  std::ranges::replace_if(Whole, [](unsigned char C) { return C < ' '; }, ' ');
  return Whole;
}

} // namespace dagsel::view
