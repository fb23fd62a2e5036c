// A runtime that knows only LLVM's section of stack maps. Each call of `collect`
// moves every object that a frame refers to, and wipes the old one.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unwind.h>

struct Location {
  uint8_t Kind, Unused;
  uint16_t Size, Register, Padding;
  int32_t Offset;
};
struct Record {
  uint64_t Id;
  uint32_t Offset;
  uint16_t Flags, Count;
  struct Location Locations[];
};
struct Maps {
  uint32_t Version, NumFunctions, NumConstants, NumRecords;
  struct {
    uint64_t Address, FrameSize, NumRecords;
  } Functions[];
};
extern const struct Maps *const maps;

#if defined(__x86_64__)
enum { StackPointer = 7 };
#elif defined(__aarch64__)
enum { StackPointer = 31 };
#else
enum { StackPointer = 2 };
#endif

static const int64_t *getConstants(void) {
  return (const int64_t *)&maps->Functions[maps->NumFunctions];
}

/// The record that starts up to `Reach` bytes before the address.
static const struct Record *findRecord(uintptr_t Address, unsigned Reach) {
  uintptr_t Next = (uintptr_t)(getConstants() + maps->NumConstants);
  const struct Record *Found = NULL;
  for (unsigned F = 0; F != maps->NumFunctions; ++F)
    for (unsigned R = 0; R != maps->Functions[F].NumRecords; ++R) {
      const struct Record *Each = (const struct Record *)Next;
      uintptr_t Distance = Address - maps->Functions[F].Address - Each->Offset;
      if (Reach == 0 ? Distance == 0 : Distance - 1 < Reach)
        Found = Each;
      Next = ((uintptr_t)&Each->Locations[Each->Count] + 7) & -8;
      Next = (Next + 4 + 4 * ((const uint16_t *)Next)[1] + 7) & -8;
    }
  return Found;
}

static char *getAddress(struct _Unwind_Context *Frame, struct Location At) {
  return (char *)(At.Register == StackPointer
                      ? _Unwind_GetCFA(Frame)
                      : _Unwind_GetGR(Frame, At.Register)) +
         At.Offset;
}

static int64_t getValue(struct _Unwind_Context *Frame, struct Location At) {
  int64_t Value = 0;
  if (At.Kind == 3)
    memcpy(&Value, getAddress(Frame, At), At.Size);
  return At.Kind == 2   ? *(int64_t *)getAddress(Frame, At)
         : At.Kind == 4 ? At.Offset
         : At.Kind == 5 ? getConstants()[At.Offset]
                        : Value;
}

struct Object {
  int64_t Fields[2];
  struct Object *Moved;
};
static unsigned NumMoved;

static _Unwind_Reason_Code moveFrame(struct _Unwind_Context *Frame, void *_) {
  const struct Record *Map = findRecord(_Unwind_GetIP(Frame), 0);
  if (!Map)
    return _URC_NO_REASON;
  unsigned First = 3 + Map->Locations[2].Offset;
  // A base may be listed again after it has been changed.
  int64_t *Old = calloc(Map->Count, sizeof *Old);
  for (unsigned I = First; I != Map->Count; ++I)
    Old[I] = getValue(Frame, Map->Locations[I]);
  for (unsigned I = First; I != Map->Count; I += 2) {
    struct Object *Base = (struct Object *)Old[I];
    if (!Base)
      continue;
    if (!Base->Moved) {
      Base->Moved = memcpy(malloc(sizeof *Base), Base, sizeof *Base);
      memset(Base->Fields, 0x55, sizeof Base->Fields);
      ++NumMoved;
    }
    *(char **)getAddress(Frame, Map->Locations[I + 1]) =
        (char *)Base->Moved + (Old[I + 1] - Old[I]);
  }
  free(Old);
  return _URC_NO_REASON;
}

void collect(void) { _Unwind_Backtrace(moveFrame, NULL); }

struct Object *allocate(int64_t First) {
  collect();
  struct Object *New = calloc(1, sizeof *New);
  New->Fields[0] = First;
  New->Fields[1] = 100 * First;
  return New;
}

static _Unwind_Reason_Code showFrame(struct _Unwind_Context *Frame, void *Reach) {
  const struct Record *Map = findRecord(_Unwind_GetIP(Frame), (uintptr_t)Reach);
  if (!Map)
    return _URC_NO_REASON;
  printf("map %llu:", (unsigned long long)Map->Id);
  for (unsigned I = 0; I != Map->Count; ++I)
    printf(" %lld", (long long)getValue(Frame, Map->Locations[I]));
  printf("\n");
  return _URC_END_OF_STACK;
}

void showStatepoint(void) { _Unwind_Backtrace(showFrame, NULL); }
int64_t showPatchpoint(int64_t A, int64_t B) {
  _Unwind_Backtrace(showFrame, (void *)16);
  return A - B;
}
void report(int64_t Value) { printf("%lld, after %u moves\n", (long long)Value, NumMoved); }
