// Small recursive functions, most of whose calls return at once, and small integer loops.
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noinline))

KERNEL long fibonacci(int N) { return N < 2 ? N : fibonacci(N - 1) + fibonacci(N - 2); }

KERNEL int takeuchi(int X, int Y, int Z) { return Y < X ? takeuchi(takeuchi(X - 1, Y, Z), takeuchi(Y - 1, Z, X), takeuchi(Z - 1, X, Y)) : Z; }

KERNEL long ackermann(long M, long N) { return M == 0 ? N + 1 : ackermann(M - 1, N == 0 ? 1 : ackermann(M, N - 1)); }

static int Pegs[3];
KERNEL void moveTower(int Height, int From, int To, int Spare) {
  if (Height == 0)
    return;
  moveTower(Height - 1, From, Spare, To);
  --Pegs[From], ++Pegs[To];
  moveTower(Height - 1, Spare, To, From);
}

KERNEL int placeQueens(unsigned All, unsigned Columns, unsigned Left, unsigned Right) {
  if (Columns == All)
    return 1;
  int Ways = 0;
  for (unsigned Free = All & ~(Columns | Left | Right); Free; Free &= Free - 1) {
    unsigned Bit = Free & -Free;
    Ways += placeQueens(All, Columns | Bit, (Left | Bit) << 1, (Right | Bit) >> 1);
  }
  return Ways;
}

struct Node { struct Node *Left, *Right; long Key; };

KERNEL struct Node *insert(struct Node *Tree, struct Node *New) {
  if (!Tree)
    return New;
  if (New->Key < Tree->Key)
    Tree->Left = insert(Tree->Left, New);
  else
    Tree->Right = insert(Tree->Right, New);
  return Tree;
}

KERNEL int getHeight(const struct Node *Tree) {
  if (!Tree)
    return 0;
  int Left = getHeight(Tree->Left), Right = getHeight(Tree->Right);
  return 1 + (Left > Right ? Left : Right);
}

KERNEL unsigned long findDivisor(unsigned long A, unsigned long B) { return B == 0 ? A : findDivisor(B, A % B); }

KERNEL long countPrimes(long Limit) {
  long Count = 0;
  for (long N = 3; N < Limit; N += 2) {
    long Divisor = 3;
    while (Divisor * Divisor <= N && N % Divisor != 0)
      Divisor += 2;
    Count += Divisor * Divisor > N;
  }
  return Count;
}

KERNEL unsigned hashBytes(const unsigned char *Bytes, int Count) {
  unsigned Hash = 0;
  while (Count-- > 0 && *Bytes != 255)
    Hash ^= *Bytes++ << (Count & 15);
  return Hash;
}

KERNEL void sortByInsertion(int *Items, int Count) {
  for (int Next = 1; Next < Count; ++Next) {
    int Item = Items[Next], At = Next;
    while (At-- && Items[At] > Item)
      Items[At + 1] = Items[At];
    Items[At + 1] = Item;
  }
}

int main(void) {
  static volatile int Zero;
  static struct Node Nodes[2000];
  static unsigned char Bytes[4000];
  static int Items[16000];
  printf("%ld %d %ld\n", fibonacci(36 + Zero), takeuchi(30 + Zero, 20, 10), ackermann(3 + Zero, 9));
  moveTower(24 + Zero, 0, 1, 2);
  printf("%d %d\n", Pegs[1], placeQueens(4095 + Zero, 0, 0, 0));
  unsigned long Sum = 0, State = 1;
  for (int Round = 0; Round < 200; ++Round) {
    struct Node *Tree = NULL;
    for (int I = 0; I < 2000; ++I) {
      Nodes[I] = (struct Node){.Key = (State = State * 69069 + 1) >> 8 & 0xFFFFF};
      Tree = insert(Tree, &Nodes[I]);
    }
    for (int I = 0; I < 20; ++I)
      Sum += getHeight(Tree + Zero);
  }
  for (unsigned long I = 1; I < 1000000; ++I)
    Sum += findDivisor(I * 1021, 1000003 - I);
  for (int I = 0; I < 4000; ++I)
    Bytes[I] = I % 251;
  for (int I = 0; I < 30000; ++I)
    Sum += hashBytes(Bytes, I % 4000);
  for (int I = 0; I < 16000; ++I)
    Items[I] = (State = State * 69069 + 1) >> 8 & 0xFFFFF;
  sortByInsertion(Items, 16000 + Zero);
  printf("%lu %ld %d\n", Sum, countPrimes(600000 + Zero), Items[8000]);
}
