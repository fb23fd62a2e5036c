// mini32-run PROGRAM.o
//
// Links one Mini32 object into memory and runs its main. The functions that it
// leaves undefined, such as __mulsi3 and putchar, are done by the host.

#include <elf.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace {

[[noreturn]] void stop(const std::string &Why) {
  std::fprintf(stderr, "mini32-run: %s\n", Why.c_str());
  std::exit(2);
}

/// Addresses below this one are not memory. Each word there is a service.
constexpr uint32_t FirstAddress = 0x1000;
std::vector<char> Memory(16 << 20);
uint32_t R[16];

char *bytesAt(uint32_t Address, uint32_t Size) {
  if (Address < FirstAddress || uint64_t{Address} + Size > Memory.size())
    stop("no memory at " + std::to_string(Address));
  return &Memory[Address];
}
uint32_t load(uint32_t Address, uint32_t Size = 4) {
  uint32_t Value = 0;
  std::memcpy(&Value, bytesAt(Address, Size), Size);
  return Value;
}
void store(uint32_t Address, uint32_t Value, uint32_t Size = 4) {
  std::memcpy(bytesAt(Address, Size), &Value, Size);
}

// Services. Arguments and results fill the registers from r1 on.

template <typename T> T argument(unsigned Register) {
  T Value;
  std::memcpy(&Value, &R[Register], sizeof Value);
  return Value;
}
template <typename T> void give(T Value) {
  std::memcpy(&R[1], &Value, sizeof Value);
}
template <typename T, typename Operation> void binary() {
  give(Operation()(argument<T>(1), argument<T>(1 + sizeof(T) / 4)));
}
template <typename From, typename To> void convert() {
  give(static_cast<To>(argument<From>(1)));
}
/// As libgcc's comparisons: negative, zero or positive.
template <int IfUnordered> void compare() {
  double A = argument<double>(1), B = argument<double>(3);
  give(A < B ? -1 : A > B ? 1 : A == B ? 0 : IfUnordered);
}
void move() { std::memmove(bytesAt(R[1], R[3]), bytesAt(R[2], R[3]), R[3]); }

const std::map<std::string, void (*)()> Services = {
    {"__mulsi3", binary<uint32_t, std::multiplies<>>},
    {"__divsi3", binary<int32_t, std::divides<>>},
    {"__modsi3", binary<int32_t, std::modulus<>>},
    {"__udivsi3", binary<uint32_t, std::divides<>>},
    {"__umodsi3", binary<uint32_t, std::modulus<>>},
    {"__muldi3", binary<uint64_t, std::multiplies<>>},
    {"__divdi3", binary<int64_t, std::divides<>>},
    {"__moddi3", binary<int64_t, std::modulus<>>},
    {"__udivdi3", binary<uint64_t, std::divides<>>},
    {"__umoddi3", binary<uint64_t, std::modulus<>>},
    {"__adddf3", binary<double, std::plus<>>},
    {"__subdf3", binary<double, std::minus<>>},
    {"__muldf3", binary<double, std::multiplies<>>},
    {"__divdf3", binary<double, std::divides<>>},
    {"__floatsidf", convert<int32_t, double>},
    {"__floatunsidf", convert<uint32_t, double>},
    {"__fixdfsi", convert<double, int32_t>},
    {"__eqdf2", compare<1>},
    {"__nedf2", compare<1>},
    {"__ltdf2", compare<1>},
    {"__ledf2", compare<1>},
    {"__gtdf2", compare<-1>},
    {"__gedf2", compare<-1>},
    {"memcpy", move},
    {"memmove", move},
    {"memset",
     [] { std::memset(bytesAt(R[1], R[3]), argument<int>(2), R[3]); }},
    {"putchar", [] { std::putchar(argument<int>(1)); }},
    {"exit", [] { std::exit(argument<int>(1)); }},
    {"abort", [] { stop("the program called abort"); }},
};

uint32_t addressOfService(const std::string &Name) {
  auto Found = Services.find(Name);
  if (Found == Services.end())
    stop("nothing defines " + Name);
  return 4 * std::distance(Services.begin(), Found);
}

// Linking.

class Object {
public:
  explicit Object(const char *Path) {
    std::ifstream In(Path, std::ios::binary);
    File.assign(std::istreambuf_iterator<char>(In), {});
    auto Header = read<Elf32_Ehdr>(0);
    if (Header.e_machine != 0x4D32)
      stop(std::string(Path) + " is not a Mini32 object");
    for (unsigned I = 0; I != Header.e_shnum; ++I)
      Sections.push_back(read<Elf32_Shdr>(Header.e_shoff, I));
  }

  /// Returns the address of main.
  uint32_t link() {
    uint32_t Next = FirstAddress;
    for (Elf32_Shdr &Section : Sections)
      if (Section.sh_flags & SHF_ALLOC) {
        Section.sh_addr = Next + (-Next & (Section.sh_addralign - 1));
        Next = Section.sh_addr + Section.sh_size;
        if (Section.sh_type != SHT_NOBITS)
          File.copy(bytesAt(Section.sh_addr, Section.sh_size), Section.sh_size,
                    Section.sh_offset);
      }
    for (const Elf32_Shdr &Section : Sections)
      if (Section.sh_type == SHT_SYMTAB)
        readSymbols(Section);
    for (const Elf32_Shdr &Section : Sections)
      if (Section.sh_type == SHT_RELA)
        for (unsigned I = 0; I != Section.sh_size / sizeof(Elf32_Rela); ++I)
          relocate(read<Elf32_Rela>(Section.sh_offset, I),
                   Sections.at(Section.sh_info).sh_addr);
    return Main != 0 ? Main : addressOfService("main");
  }

private:
  template <typename Record> Record read(size_t Start, size_t Index = 0) const {
    Record Value;
    if (Start + (Index + 1) * sizeof Value > File.size())
      stop("the object is missing or cut short");
    std::memcpy(&Value, &File[Start + Index * sizeof Value], sizeof Value);
    return Value;
  }

  void readSymbols(const Elf32_Shdr &Table) {
    for (unsigned I = 0; I != Table.sh_size / sizeof(Elf32_Sym); ++I) {
      auto Symbol = read<Elf32_Sym>(Table.sh_offset, I);
      std::string Name =
          &File.at(Sections.at(Table.sh_link).sh_offset + Symbol.st_name);
      if (Symbol.st_shndx == SHN_UNDEF)
        Addresses.push_back(I == 0 ? 0 : addressOfService(Name));
      else if (Symbol.st_shndx == SHN_ABS)
        Addresses.push_back(Symbol.st_value);
      else
        Addresses.push_back(Sections.at(Symbol.st_shndx).sh_addr +
                            Symbol.st_value);
      if (Name == "main")
        Main = Addresses.back();
    }
  }

  void relocate(const Elf32_Rela &Entry, uint32_t Base) const {
    uint32_t At = Base + Entry.r_offset;
    uint32_t To = Addresses.at(ELF32_R_SYM(Entry.r_info)) + Entry.r_addend;
    const std::vector<uint32_t> Bits{
        0, To, To - At, To & 0xFFFF0000, To << 16, To / 4 << 8};
    store(At, load(At) | Bits.at(ELF32_R_TYPE(Entry.r_info)));
  }

  std::string File;
  std::vector<Elf32_Shdr> Sections;
  std::vector<uint32_t> Addresses;
  uint32_t Main = 0;
};

// Running.

uint32_t compute(unsigned Operation, uint32_t Old, uint32_t B, uint32_t C) {
  auto Signed = [](uint32_t V) { return static_cast<int32_t>(V); };
  const uint32_t Results[] = {
      B + C,         B - C,
      B & C,         B | C,
      B ^ C,         B << (C & 31),
      B >> (C & 31), static_cast<uint32_t>(Signed(B) >> (C & 31)),
      B == C,        Signed(B) < Signed(C),
      B < C,         B != 0 ? C : Old};
  return Results[Operation];
}

/// Returns the address of the next instruction.
uint32_t step(uint32_t PC) {
  if (PC / 4 < Services.size()) {
    std::next(Services.begin(), PC / 4)->second();
    return R[14];
  }
  uint32_t Word = load(PC), Opcode = Word & 0xFF;
  uint32_t &A = R[Word >> 8 & 15], B = R[Word >> 12 & 15];
  uint32_t Immediate = static_cast<int32_t>(Word) >> 16;
  uint32_t Size = 1 << (Opcode & 3);
  if (Opcode < 0x20 && (Opcode & 15) <= 0x0B)
    A = compute(Opcode & 15, A, B,
                Opcode & 0x10 ? Immediate : R[Immediate & 15]);
  else if (Opcode == 0x20 || Opcode == 0x21)
    A = Opcode == 0x20 ? Word & 0xFFFF0000 : A | Word >> 16;
  else if (Opcode >= 0x30 && Opcode <= 0x32)
    A = load(B + Immediate, Size);
  else if (Opcode >= 0x34 && Opcode <= 0x36)
    store(B + Immediate, A, Size);
  else if (Opcode == 0x40 || Opcode == 0x41)
    return PC + 4 * ((A != 0) == (Opcode & 1) ? static_cast<int32_t>(Word) >> 12
                                              : 1);
  else if (Opcode >= 0x42 && Opcode <= 0x45) {
    uint32_t Target = Opcode <= 0x43 ? A : (Word >> 8) * 4;
    if (Opcode == 0x43 || Opcode == 0x44)
      R[14] = PC + 4;
    return Target;
  } else
    stop("no such instruction at " + std::to_string(PC));
  return PC + 4;
}

} // namespace

int main(int Count, char **Args) {
  if (Count != 2)
    stop("usage: mini32-run PROGRAM.o");
  R[14] = addressOfService("exit");
  R[15] = Memory.size();
  for (uint32_t PC = Object(Args[1]).link();; R[0] = 0)
    PC = step(PC);
}
