#include "JIT/EmptyLibrary.h"

#include "JIT/FreeList.h"

#include <array>
#include <dlfcn.h>
#include <link.h>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

namespace dagsel::jit {
namespace {

struct LibraryFile {
  Elf64_Ehdr Header{};
  std::array<Elf64_Phdr, 5> Segments{};
  std::array<Elf64_Dyn, 6> Dynamic{};
  Elf64_Sym NoSymbol{};
  /// One bucket and one chain, both empty.
  std::array<Elf64_Word, 4> Hash{1, 1};
  Elf64_Xword Strings = 0;
};

Elf64_Phdr makeSegment(Elf64_Word Type, Elf64_Word Flags, size_t Start,
                       size_t Size, bool IsInFile) {
  return {.p_type = Type,
          .p_flags = Flags,
          .p_offset = IsInFile ? Start : 0,
          .p_vaddr = Start,
          .p_paddr = Start,
          .p_filesz = IsInFile ? Size : 0,
          .p_memsz = Size,
          .p_align = Type == PT_LOAD ? getPageSize() : 1};
}

/// A name for the open file that means the same to a debugger.
std::string nameForAll(int File) {
  // getpid would be wrong if /proc belonged to another namespace.
  std::array<char, 32> Process{};
  if (readlink("/proc/self", Process.data(), Process.size() - 1) <= 0)
    return {};
  std::string Name =
      std::string("/proc/") + Process.data() + "/fd/" + std::to_string(File);
  // A file that has since been closed may have been loaded by that name.
  while (void *Namesake = dlopen(Name.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
    dlclose(Namesake);
    Name.insert(0, "/");
  }
  return Name;
}

} // namespace

uint8_t *loadEmptyLibrary(uint16_t Machine, size_t Size, size_t IndexOffset,
                          size_t IndexSize) {
  LibraryFile Contents;
  Contents.Header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64,
                                 ELFDATA2LSB, EV_CURRENT},
                     .e_type = ET_DYN,
                     .e_machine = Machine,
                     .e_version = EV_CURRENT,
                     .e_entry = 0,
                     .e_phoff = offsetof(LibraryFile, Segments),
                     .e_shoff = 0,
                     .e_flags = 0,
                     .e_ehsize = sizeof(Elf64_Ehdr),
                     .e_phentsize = sizeof(Elf64_Phdr),
                     .e_phnum = Contents.Segments.size(),
                     .e_shentsize = sizeof(Elf64_Shdr),
                     .e_shnum = 0,
                     .e_shstrndx = SHN_UNDEF};
  size_t Start = getPageSize();
  constexpr size_t DynamicStart = offsetof(LibraryFile, Dynamic);
  Contents.Segments = {
      makeSegment(PT_LOAD, PF_R | PF_W, 0, sizeof(Contents), true),
      makeSegment(PT_LOAD, PF_R, Start, Size, false),
      makeSegment(PT_DYNAMIC, PF_R | PF_W, DynamicStart,
                  sizeof(Contents.Dynamic), true),
      makeSegment(PT_GNU_EH_FRAME, PF_R, Start + IndexOffset, IndexSize, false),
      // Without this one, every stack would be made executable.
      makeSegment(PT_GNU_STACK, PF_R | PF_W, 0, 0, false)};
  Contents.Dynamic = {{{DT_SYMTAB, {offsetof(LibraryFile, NoSymbol)}},
                       {DT_SYMENT, {sizeof(Elf64_Sym)}},
                       {DT_HASH, {offsetof(LibraryFile, Hash)}},
                       {DT_STRTAB, {offsetof(LibraryFile, Strings)}},
                       {DT_STRSZ, {1}},
                       {DT_NULL, {0}}}};

  // It stays open, so that the name goes on meaning this file.
  int File = memfd_create("dagsel-jit", MFD_CLOEXEC);
  if (File < 0)
    return nullptr;
  std::string Name;
  if (write(File, &Contents, sizeof(Contents)) == ssize_t{sizeof(Contents)})
    Name = nameForAll(File);
  void *Library = Name.empty() ? nullptr : dlopen(Name.c_str(), RTLD_NOW);
  link_map *Loaded = nullptr;
  if (Library &&
      dlinfo(Library, RTLD_DI_LINKMAP, static_cast<void *>(&Loaded)) == 0)
    return reinterpret_cast<uint8_t *>(Loaded->l_ld) - DynamicStart + Start;
  close(File);
  return nullptr;
}

} // namespace dagsel::jit
