#include "Peer.h"

long mayThrow(int What) {
  switch (What) {
  case 1:
    throw 11;
  case 2:
    throw Base(22);
  case 3:
    throw Derived(33);
  case 4:
    throw 4.5;
  default:
    return What * 7L;
  }
}

long double mayThrowLong(int What) { return mayThrow(What) / 4.0L; }

long catchAround(void (*Callee)(int), int What) {
  static volatile long Seed = 3;
  long A = Seed, B = Seed * 5, C = Seed * 7, D = Seed * 11, E = Seed * 13;
  try {
    Callee(What);
  } catch (const Base &Caught) {
    A += Caught.Code;
  } catch (...) {
    B += 1000;
  }
  return (((A * 31 + B) * 31 + C) * 31 + D) * 31 + E + What;
}
