#include <cstdio>

namespace geometry {
enum class Side : unsigned char { Left = 1, Right = 200 };

template <typename T, int Count> struct Row {
  T Cells[Count];
  static constexpr int Length = Count;
};

struct Named {
  virtual ~Named() = default;
  int Id = 7;
};

struct Shape : virtual Named {
  unsigned IsOpen : 1 = 1;
  int Tilt : 5 = -3;
  Side Facing = Side::Right;
  Row<short, 3> Corners{{4, 5, 6}};
  static int Made;
  int measure(int Scale);
};
int Shape::Made = 12;
} // namespace geometry

thread_local long PerThread = 99;
volatile int Limit = 20;

[[gnu::noinline]] static void check(int Total) {
  if (Total > Limit)
    throw Total; // Line 32.
}

[[gnu::always_inline]] static inline int addUp(const short *Cells, int Count) {
  int Sum = 0;
  for (int I = 0; I != Count; ++I)
    Sum += Cells[I];
  check(Sum * Count); // Line 39.
  return Sum + Count;
}

[[gnu::noinline]] int geometry::Shape::measure(int Scale) {
  int Lengths[Scale];
  Lengths[Scale - 1] = 8;
  std::printf("%p\n", static_cast<void *>(Lengths));
  return addUp(Corners.Cells, Scale) + Tilt + Lengths[0]; // Line 47.
}

int main(int Count, char **) {
  geometry::Shape Square;
  try {
    return Square.measure(Count + 2); // Line 53.
  } catch (int Thrown) {
    std::printf("caught %d\n", Thrown); // Line 55.
    std::printf("after %d\n", Thrown + Count);
  }
  return PerThread != 99 || geometry::Shape::Made != 12;
}
