// Intrinsics that read or change the state of the processor.

#include "LLVMImport/Arithmetic.h"
#include "LLVMImport/FunctionImporter.h"
#include "dagsel/Module/Module.h"

#include "llvm/IR/Function.h"
#include "llvm/TargetParser/Triple.h"

namespace Intrinsic = llvm::Intrinsic;

namespace dagsel {

/// The value has the bytes of libm's fenv_t or femode_t.
static SDValue callEnvironmentFunction(SelectionDAG &DAG, const char *Name,
                                       MVT VT, llvm::ArrayRef<SDValue> Args) {
  constexpr uint64_t LargestEnvironment = 32;
  MemOperand Mem = MemOperand::aligned(8);
  // FE_DFL_ENV and FE_DFL_MODE.
  SDValue Address = DAG.getAllOnesConstant(DAG.getPointerType());
  if (MVT StateVT = Args.empty() ? VT : DAG.getType(Args[0]);
      StateVT != MVT::Other) {
    uint64_t Size =
        std::max<uint64_t>(StateVT.getStoreSize(), LargestEnvironment);
    Address = DAG.createStackTemporary(Size, Mem.getAlign());
    DAG.getStore(DAG.getConstant(0, MVT::getInteger(8 * Size)), Address, Mem);
  }
  if (!Args.empty())
    DAG.getStore(Args[0], Address, Mem);
  callLibrary(DAG, Name, MVT::Other, Address);
  return VT == MVT::Other ? SDValue() : DAG.getLoad(VT, Address, Mem);
}

std::optional<SDValue>
FunctionImporter::buildStateIntrinsic(const llvm::CallBase &Call,
                                      Intrinsic::ID Id, MVT VT) {
  auto CallLibm = [&](const char *Name) {
    llvm::Triple System(llvm::Triple::normalize(DAG->getModule().TargetTriple));
    if (System.getArch() != llvm::Triple::UnknownArch && !System.isOSLinux())
      return refuse("'" + Call.getCalledFunction()->getName() +
                    "' without Linux's C library");
    return callEnvironmentFunction(*DAG, Name, VT, Operands);
  };
  switch (Id) {
  case Intrinsic::get_rounding:
    return DAG->getNode(ISD::GET_ROUNDING, VT);
  case Intrinsic::set_rounding:
    return DAG->getNode(ISD::SET_ROUNDING, VT, Operands);
  case Intrinsic::get_fpenv:
    return CallLibm("fegetenv");
  case Intrinsic::set_fpenv:
  case Intrinsic::reset_fpenv:
    return CallLibm("fesetenv");
  case Intrinsic::get_fpmode:
    return CallLibm("fegetmode");
  case Intrinsic::set_fpmode:
  case Intrinsic::reset_fpmode:
    return CallLibm("fesetmode");
  case Intrinsic::readcyclecounter:
    return DAG->getNode(ISD::READCYCLECOUNTER, VT);
  case Intrinsic::readsteadycounter:
    return DAG->getNode(ISD::READSTEADYCOUNTER, VT);
  case Intrinsic::thread_pointer:
    return DAG->getNode(ISD::THREADPOINTER, VT);
  case Intrinsic::eh_dwarf_cfa: {
    uint32_t Top = DAG->addFrameObject({.Role = FrameObject::IncomingArgument});
    return DAG->getNode(ISD::ADD, VT, DAG->getFrameIndex(Top),
                        DAG->getSExtOrTrunc(Operands[0], VT));
  }
  case Intrinsic::eh_unwind_init:
    DAG->Info.SavesAllIntegers = true;
    return SDValue();
  case Intrinsic::eh_sjlj_setjmp:
  case Intrinsic::eh_sjlj_longjmp:
    return buildBuiltinJump(VT);
  default:
    return std::nullopt;
  }
}

SDValue FunctionImporter::buildBuiltinJump(MVT VT) {
  if (Attributes.getModuleFlags().UsesShadowStack)
    return refuse("__builtin_setjmp or __builtin_longjmp with a shadow stack");
  if (VT == MVT::Other)
    return DAG->getNode(ISD::BUILTIN_LONGJMP, VT, Operands);
  DAG->Info.CallsReturnsTwice = true;
  DAG->Info.ReturnsTwiceCallee = SymbolId::None;
  uint64_t WordSize = DAG->getPointerType().getStoreSize();
  return DAG->getNode(ISD::BUILTIN_SETJMP, VT, Operands[0],
                      DAG->createStackTemporary(2 * WordSize, WordSize));
}

} // namespace dagsel
