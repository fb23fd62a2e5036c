// The half of the program that g++ compiles.
#pragma once

struct Base {
  int Code;
  explicit Base(int Code) : Code(Code) {}
  virtual ~Base() = default;
};
struct Derived : Base {
  using Base::Base;
};

/// Throws an int for 1, a Base for 2, a Derived for 3 and a double for 4.
long mayThrow(int What);
long double mayThrowLong(int What);
/// Keeps values in every callee-saved register across the call.
long catchAround(void (*Callee)(int), int What);
