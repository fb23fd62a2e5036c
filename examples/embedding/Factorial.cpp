#include "dagsel/Embed/Builder.h"

#include <iostream>

using namespace dagsel::embed;

int main() {
  Builder B;
  B.beginFunction(B.declareFunction("factorial", {{MVT::i64}, {MVT::i64}}));
  Value One = B.getInteger(MVT::i64, 1);
  Variable N = B.createVariable(MVT::i64), Product = B.createVariable(MVT::i64);
  Block Test = B.createBlock(), Step = B.createBlock(), Done = B.createBlock();
  B.set(N, B.getParam(0));
  B.set(Product, One);
  B.jump(Test);
  B.setInsertBlock(Test);
  B.branch(B.compare(ISD::SETGT, B.get(N), One), Step, Done);
  B.setInsertBlock(Step);
  B.set(Product, B.binary(ISD::MUL, B.get(Product), B.get(N)));
  B.set(N, B.binary(ISD::SUB, B.get(N), One));
  B.jump(Test);
  B.setInsertBlock(Done);
  B.ret({B.get(Product)});
  B.endFunction();

  Result<JITModule> Code = B.load();
  if (!Code) {
    std::cerr << Code.error() << '\n';
    return 1;
  }
  std::cout << Code->lookup<int64_t(int64_t)>("factorial")(20) << '\n';
}
