// Times one function of 50 instructions from the first builder call to a
// callable pointer, through dagsel and through LLVM's ORC LLJIT.
//
// Both JITs are made before the clock starts, and both free each function after
// it stops. Neither runs IR passes. They take turns in batches, so that a busy
// machine slows them alike.

#include "HashKernel.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/TargetSelect.h"

using namespace bench;

namespace {

const llvm::ExitOnError Check("jit-latency: ");

/// LLJIT as it comes, but for the level. All modules share one context, which
/// is quicker than the usual one each.
class Peer {
public:
  explicit Peer(llvm::CodeGenOptLevel Level) {
    auto Machine = Check(llvm::orc::JITTargetMachineBuilder::detectHost());
    Machine.setCodeGenOptLevel(Level);
    JIT = Check(
        llvm::orc::LLJITBuilder().setJITTargetMachineBuilder(Machine).create());
  }

  Outcome run(uint64_t Seed) {
    double Start = getMicroseconds();
    auto M = std::make_unique<llvm::Module>("round", *Context);
    const llvm::Function &F = build(*M, Seed);
    if (F.getInstructionCount() != NumInstructions)
      Check(llvm::createStringError("the function has another size"));
    auto Tracker = JIT->getMainJITDylib().createResourceTracker();
    Check(JIT->addIRModule(Tracker, {std::move(M), Shared}));
    Outcome Result =
        finishRound(Start, Check(JIT->lookup("hash")).toPtr<Kernel>(), Seed);
    Check(Tracker->remove());
    return Result;
  }

private:
  llvm::Function &build(llvm::Module &M, uint64_t Seed) {
    llvm::IRBuilder<> B(*Context);
    llvm::Type *Wide = B.getInt64Ty();
    auto *F = llvm::Function::Create(
        llvm::FunctionType::get(Wide, {B.getPtrTy(), Wide}, false),
        llvm::Function::ExternalLinkage, "hash", M);
    auto *Entry = llvm::BasicBlock::Create(*Context, "", F);
    auto *Loop = llvm::BasicBlock::Create(*Context, "", F);
    auto *Done = llvm::BasicBlock::Create(*Context, "", F);
    B.SetInsertPoint(Entry);
    B.CreateBr(Loop);
    B.SetInsertPoint(Loop);
    llvm::PHINode *I = B.CreatePHI(Wide, 2), *State = B.CreatePHI(Wide, 2);
    llvm::Value *Hash = State;
    llvm::Value *Word =
        B.CreateLoad(Wide, B.CreatePtrAdd(F->getArg(0), B.CreateShl(I, 3)));
    for (unsigned Round = 0; Round != NumRounds; ++Round) {
      llvm::Value *Mixed =
          B.CreateMul(B.CreateXor(Hash, Word), B.getInt64(Multiplier + Round));
      Hash =
          B.CreateAdd(B.CreateXor(Mixed, B.CreateLShr(Mixed, 20 + Round)), I);
    }
    llvm::Value *Next = B.CreateAdd(I, B.getInt64(1));
    I->addIncoming(B.getInt64(0), Entry);
    I->addIncoming(Next, Loop);
    State->addIncoming(B.getInt64(Seed), Entry);
    State->addIncoming(Hash, Loop);
    B.CreateCondBr(B.CreateICmpNE(Next, F->getArg(1)), Loop, Done);
    B.SetInsertPoint(Done);
    B.CreateRet(Hash);
    return *F;
  }

  llvm::LLVMContext *Context = new llvm::LLVMContext;
  llvm::orc::ThreadSafeContext Shared{
      std::unique_ptr<llvm::LLVMContext>(Context)};
  std::unique_ptr<llvm::orc::LLJIT> JIT;
};

void compare(const char *Title, bool Optimize, llvm::CodeGenOptLevel Level) {
  constexpr unsigned NumBatches = 5, BatchSize = 50;
  embed::Builder B({.CPU = "native", .Optimize = Optimize});
  Peer Other(Level);
  std::vector<double> Ours, Theirs;
  for (unsigned Batch = 0; Batch != NumBatches; ++Batch) {
    for (unsigned I = 0; I != BatchSize; ++I)
      Ours.push_back(getTime(runDagsel(B, Ours.size())));
    for (unsigned I = 0; I != BatchSize; ++I)
      Theirs.push_back(getTime(Other.run(Theirs.size())));
  }
  std::printf("%-12s dagsel %6.1f us   LLJIT %7.1f us   %5.1f times as fast\n",
              Title, getMedian(Ours), getMedian(Theirs),
              getMedian(Theirs) / getMedian(Ours));
}

} // namespace

int main() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  compare("optimized", true, llvm::CodeGenOptLevel::Default);
  compare("unoptimized", false, llvm::CodeGenOptLevel::None);
}
