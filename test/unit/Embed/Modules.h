// Small modules that the tests of the builder and of the JIT share.
#pragma once

#include "Catch.h"
#include "dagsel/Embed/Builder.h"

namespace dagsel::test {

using namespace embed;

inline const FunctionType Unary{{MVT::i64}, {MVT::i64}};
using UnaryFunction = int64_t(int64_t);

inline void beginUnary(Builder &B, std::string_view Name = "f") {
  B.beginFunction(B.declareFunction(Name, Unary));
}

inline JITModule load(Builder &B, const JITOptions &Linking = {}) {
  Result<JITModule> Code = B.load(Linking);
  if (!Code)
    throw std::runtime_error(Code.error());
  return std::move(*Code);
}

inline JITModule endAndLoad(Builder &B, const JITOptions &Linking = {}) {
  B.endFunction();
  return load(B, Linking);
}

inline Value add(Builder &B, Value To, int64_t Addend) {
  return B.binary(ISD::ADD, To, B.getInteger(B.getType(To), Addend));
}

inline JITModule loadAdder(Builder &B, int64_t Addend,
                           const JITOptions &Linking = {},
                           std::string_view Name = "f") {
  beginUnary(B, Name);
  B.ret({add(B, B.getParam(0), Addend)});
  return endAndLoad(B, Linking);
}

/// f(x) is g(x) + 1, for a g from elsewhere.
inline void buildCaller(Builder &B, std::string_view Callee,
                        std::string_view Name = "f") {
  Global G = B.declareFunction(Callee, Unary);
  beginUnary(B, Name);
  B.ret({add(B, B.call(G, {B.getParam(0)}), 1)});
}

/// The function adds its argument to `Total`, and returns the sum.
inline void buildCounter(Builder &B, Global Total,
                         std::string_view Name = "f") {
  beginUnary(B, Name);
  Value Address = B.getAddress(Total);
  Value Sum = B.binary(ISD::ADD, B.load(MVT::i64, Address), B.getParam(0));
  B.store(Sum, Address);
  B.ret({Sum});
}

template <typename T> std::string toBytes(const T &Contents) {
  return {reinterpret_cast<const char *>(&Contents), sizeof(T)};
}

} // namespace dagsel::test
