// LLVM's writeToOutput and TempFile do not serve here. The first replaces pipes
// and links with plain files, and both take a % in a folder's name as a place
// for a random digit.

#include "Process/Output.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ToolOutputFile.h"

#include <csignal>
#include <filesystem>
#include <random>
#include <unistd.h>

namespace dagsel {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using std::filesystem::path;

static std::error_code takeError(llvm::raw_fd_ostream &OS) {
  std::error_code Problem = OS.error();
  OS.clear_error();
  return Problem;
}

static std::error_code writeInPlace(StringRef Name, StringRef Contents) {
  std::error_code Problem;
  llvm::raw_fd_ostream OS(Name, Problem);
  if (Problem)
    return Problem;
  (OS << Contents).flush();
  return takeError(OS);
}

/// Where the links end, whether or not a file is there. Those in /proc, as
/// behind /dev/stdout, stand for a file that is open and not for a name.
static std::optional<path> followLinks(path Name) {
  std::error_code Ignored;
  while (is_symlink(Name, Ignored)) {
    path Folder = canonical(absolute(Name, Ignored).parent_path(), Ignored);
    if (Folder.native().starts_with("/proc/"))
      return std::nullopt;
    Name = Folder / read_symlink(Name, Ignored);
  }
  return Name;
}

static std::error_code replace(const path &Name, const fs::file_status &Old,
                               StringRef Contents) {
  // Renaming asks only the folder.
  if (exists(Old))
    if (std::error_code Problem =
            fs::access(Name.native(), fs::AccessMode::Write))
      return Problem;
  std::string Temporary =
      Name.parent_path() /
      (".dagsel-" + llvm::utohexstr(std::random_device()()));
  int File = -1;
  if (std::error_code Problem = fs::openFileForWrite(
          Temporary, File, fs::CD_CreateNew, fs::OF_None,
          exists(Old) ? fs::owner_write : fs::all_read | fs::all_write))
    return Problem;
  // It removes the file on a failure or a signal.
  llvm::ToolOutputFile Out(Temporary, File);
  // So that a file past the size limit gets a message.
  std::signal(SIGXFSZ, SIG_IGN);
  if (exists(Old)) {
    // Only root can give a file away, but others may keep its group.
    if (fs::changeFileOwnership(File, Old.getUser(), Old.getGroup()))
      std::ignore = fs::changeFileOwnership(File, geteuid(), Old.getGroup());
    std::ignore = fs::setPermissions(File, Old.permissions() & fs::all_all);
  }
  Out.os() << Contents;
  Out.os().close();
  std::error_code Problem = takeError(Out.os());
  if (!Problem)
    Problem = fs::rename(Temporary, Name.native());
  if (!Problem)
    Out.keep();
  return Problem;
}

llvm::Error writeFile(StringRef Name, StringRef Contents) {
  fs::file_status Old;
  std::optional<path> Replaced;
  if (Name != "-" &&
      (fs::status(Name, Old) == std::errc::no_such_file_or_directory ||
       is_regular_file(Old)))
    Replaced = followLinks(Name.str());
  if (std::error_code Problem = Replaced ? replace(*Replaced, Old, Contents)
                                         : writeInPlace(Name, Contents))
    return llvm::createFileError(Name, Problem);
  return llvm::Error::success();
}

} // namespace dagsel
