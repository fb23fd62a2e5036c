// RUN: %run %s | FileCheck %s
#include <stdio.h>

typedef short Lanes __attribute__((vector_size(8)));
struct Mixed {
  char Tag;
  long double Wide;
  const char *Text;
  __int128 Huge;
  Lanes Vector;
  struct Mixed *Self;
  int Low : 3, High : 9;
};

int Table[100] = {[1] = 5, [98] = 7};
int *Inside = &Table[98];
extern int Renamed[100] __attribute__((alias("Table")));
extern int Absent __attribute__((weak));
struct Mixed Object = {'x', 1.25L, "some text" + 5, (__int128)3 << 100,
                       {1, -2, 3, 0}, &Object, -1, 200};

static int Order;
__attribute__((constructor(200))) static void second(void) {
  printf("second %d\n", ++Order);
}
__attribute__((constructor(101))) static void first(void) {
  printf("first %d\n", ++Order);
}
__attribute__((destructor)) static void last(void) { puts("last"); }

__attribute__((noinline)) int jump(int Where) {
  static const int Distances[] = {&&Near - &&Near, &&Far - &&Near};
  goto *(&&Near + Distances[Where]);
Near:
  return Table[1];
Far:
  return Table[98];
}

int main(int Count, char **Arguments) {
  // CHECK: first 1
  // CHECK-NEXT: second 2
  // CHECK-NEXT: x 1.25 text 3 -2 1 -1 200
  printf("%c %Lg %s %d %d %d %d %d\n", Object.Tag, Object.Wide, Object.Text,
         (int)(Object.Huge >> 100), Object.Vector[1], Object.Self == &Object,
         Object.Low, Object.High);
  // CHECK-NEXT: 7 5 1 5 7
  printf("%d %d %d %d %d\n", *Inside, Renamed[Count], &Absent == 0,
         jump(Count - 1), jump(Count));
  // CHECK-NEXT: last
  return 0;
}
