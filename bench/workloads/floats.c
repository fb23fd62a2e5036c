// The loops of numeric code: nested arrays, stencils, strides and long chains of float arithmetic.
#include <math.h>
#include <stdio.h>

#define KERNEL __attribute__((noinline))
enum { N = 120, Points = 4096, Bodies = 32 };
static double A[N][N], B[N][N], C[N][N], Real[Points], Imaginary[Points];
static float Cube[2][34][34][34];
static struct { double Place[3], Speed[3], Mass; } Body[Bodies];

static void fill(void) {
  for (int I = 0; I < N; ++I)
    for (int J = 0; J < N; ++J) {
      A[I][J] = (I * 7 + J * 3) % 11 / 11.0 + (I == J) * N;
      B[I][J] = (I * 5 + J) % 13 / 13.0;
    }
}

KERNEL double multiply(int Size) {
  for (int I = 0; I < Size; ++I)
    for (int J = 0; J < Size; ++J) {
      double Sum = 0;
      for (int K = 0; K < Size; ++K)
        Sum += A[I][K] * B[K][J];
      C[I][J] = Sum;
    }
  return C[Size / 2][Size / 3];
}

KERNEL double factor(int Size, double Matrix[Size][Size]) {
  for (int I = 0; I < Size; ++I)
    for (int J = 0; J < Size; ++J) {
      for (int K = 0; K < (J < I ? J : I); ++K)
        Matrix[I][J] -= Matrix[I][K] * Matrix[K][J];
      if (J < I)
        Matrix[I][J] /= Matrix[J][J];
    }
  return Matrix[Size - 1][Size - 1];
}

KERNEL double relax(int Size) {
  for (int I = 1; I < Size - 1; ++I)
    for (int J = 1; J < Size - 1; ++J)
      C[I][J] = 0.2 * (B[I][J] + B[I][J - 1] + B[I][J + 1] + B[I - 1][J] + B[I + 1][J]);
  for (int J = 1; J < Size - 1; ++J)
    for (int I = 1; I < Size - 1; ++I)
      B[I][J] = 0.5 * C[I][J] + 0.25 * (C[I - 1][J] + C[I + 1][J]);
  return B[Size / 2][Size / 2];
}

KERNEL double diffuse(int Size, float (*restrict To)[34][34], float (*restrict From)[34][34]) {
  From[Size / 2][Size / 2][Size / 2] += 1;
  for (int I = 1; I <= Size; ++I)
    for (int J = 1; J <= Size; ++J)
      for (int K = 1; K <= Size; ++K)
        To[I][J][K] = 0.001f + 0.25f * From[I][J][K] + 0.125f * (From[I - 1][J][K] + From[I + 1][J][K] + From[I][J - 1][K] + From[I][J + 1][K] + From[I][J][K - 1] + From[I][J][K + 1]);
  return To[Size / 2][Size / 2][Size / 3];
}

KERNEL double transform(int Size) {
  for (int I = 0; I < Size; ++I)
    Real[I] = I % 17, Imaginary[I] = I % 5;
  double StepReal = -1, StepImaginary = 0;
  for (int Half = 1; Half < Size; Half *= 2) {
    double TurnReal = 1, TurnImaginary = 0;
    for (int First = 0; First < Half; ++First) {
      for (int I = First; I < Size; I += 2 * Half) {
        double R = TurnReal * Real[I + Half] - TurnImaginary * Imaginary[I + Half];
        double M = TurnReal * Imaginary[I + Half] + TurnImaginary * Real[I + Half];
        Real[I + Half] = Real[I] - R, Imaginary[I + Half] = Imaginary[I] - M;
        Real[I] += R, Imaginary[I] += M;
      }
      double Next = TurnReal * StepReal - TurnImaginary * StepImaginary;
      TurnImaginary = TurnReal * StepImaginary + TurnImaginary * StepReal, TurnReal = Next;
    }
    StepImaginary = -sqrt((1 - StepReal) / 2), StepReal = sqrt((1 + StepReal) / 2);
  }
  return Real[Size / 3];
}

KERNEL double orbit(int Count) {
  for (int I = 0; I < Count; ++I)
    for (int J = I + 1; J < Count; ++J) {
      double Gap[3], Square = 1;
      for (int K = 0; K < 3; ++K)
        Gap[K] = Body[I].Place[K] - Body[J].Place[K], Square += Gap[K] * Gap[K];
      double Pull = 0.001 / (Square * sqrt(Square));
      for (int K = 0; K < 3; ++K)
        Body[I].Speed[K] -= Gap[K] * Body[J].Mass * Pull, Body[J].Speed[K] += Gap[K] * Body[I].Mass * Pull;
    }
  for (int I = 0; I < Count; ++I)
    for (int K = 0; K < 3; ++K)
      Body[I].Place[K] += 0.001 * Body[I].Speed[K];
  return Body[0].Place[0];
}

KERNEL double escape(int Size) {
  long Steps = 0;
  for (int Row = 0; Row < Size; ++Row)
    for (int Column = 0; Column < Size; ++Column) {
      double X = 0, Y = 0, Left = 2.5 * Column / Size - 2, Top = 2.0 * Row / Size - 1;
      for (int Budget = 200; Budget-- && X * X + Y * Y < 4; ++Steps) {
        double Next = X * X - Y * Y + Left;
        Y = 2 * X * Y + Top, X = Next;
      }
    }
  return Steps;
}

#define REPEAT(Times, Call) do { double Sum = 0; for (int Round = 0; Round < Times; ++Round) Sum += Call; printf("%-12.9g %s\n", Sum, #Call); } while (0)

int main(void) {
  for (int I = 0; I < Bodies; ++I)
    Body[I].Place[0] = I % 4, Body[I].Place[1] = I % 5, Body[I].Place[2] = I % 7, Body[I].Mass = 1 + I % 3;
  fill();
  REPEAT(80, multiply(N - Round % 2));
  REPEAT(200, (fill(), factor(N, A)));
  REPEAT(4000, relax(N - Round % 2));
  REPEAT(3000, diffuse(32, Cube[Round % 2], Cube[1 - Round % 2]));
  REPEAT(600, transform(Points));
  REPEAT(20000, orbit(Bodies));
  REPEAT(10, escape(200 + Round));
}
