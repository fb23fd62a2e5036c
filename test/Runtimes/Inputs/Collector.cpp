// Runs what references.py builds twice: with objects that stay, and with each
// moved at every allocation. It finds frames by their pointers alone.
#include "dagsel/Support/SiteTable.h"

#include <cstdio>
#include <cstdlib>

namespace {
struct Object {
  uintptr_t Number;
  Object *Link, *Moved;
  unsigned MadeIn;
};

bool Moves;
unsigned Epoch, NumMade, NumMoved, MostInAFrame, NumChances;

void move(Object **Root) {
  for (Object *Old; (Old = *Root)->MadeIn != Epoch; Root = &(*Root)->Link) {
    // No frame may have been missed the last time.
    if (Old->MadeIn != Epoch - 1)
      std::abort();
    if (Old->Moved) {
      *Root = Old->Moved;
      return;
    }
    *Root = Old->Moved = new Object{Old->Number, Old->Link, nullptr, Epoch};
    Old->Number = 0x5AD;
    Old->Link = nullptr;
    ++NumMoved;
  }
}
} // namespace

extern "C" {
extern const char __start_dagsel_sites[], __stop_dagsel_sites[];
uintptr_t Sum;
char *FirstFrame;
void run();

void observe(uintptr_t Number) { Sum = Sum * 7 + Number; }
void mayThrow() {
  if (++NumChances % 3 == 0)
    throw uintptr_t{NumChances};
}

Object *collectAndAllocate(char *Frame) {
  using dagsel::SiteTable;
  Epoch += Moves;
  while (Moves && Frame != FirstFrame) {
    uintptr_t *Record = reinterpret_cast<uintptr_t *>(Frame);
#ifdef __riscv
    Record -= 2;
#endif
    Frame = reinterpret_cast<char *>(Record[0]);
    auto Call = SiteTable::find(__start_dagsel_sites, __stop_dagsel_sites,
                                SiteTable::getCallAddress(Record[1]));
    if (!Call)
      continue;
    MostInAFrame = std::max<unsigned>(MostInAFrame, Call->References.size());
    for (int32_t Offset : Call->References)
      move(reinterpret_cast<Object **>(Frame + Offset));
  }
  Object *New = new Object{++NumMade, nullptr, nullptr, Epoch};
  return New->Link = New;
}
}

int main() {
  run();
  uintptr_t Still = Sum;
  Sum = NumMade = NumChances = 0;
  Moves = true;
  run();
  std::printf("%s, with the sum %x; %s moves, %s registers\n",
              Sum == Still ? "the same" : "different", unsigned(Sum),
              NumMoved > 1000 ? "many" : "few",
              MostInAFrame > 16 ? "more than the" : "within the");
}
