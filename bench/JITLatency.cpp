// Times one function of 50 instructions from the first builder call to a
// callable pointer, through dagsel and through LLVM's ORC LLJIT. Then it
// watches resident memory over 100,000 rounds of compiling, calling and
// freeing.
//
// Both JITs are made before the clock starts, and both free each function after
// it stops. Neither runs IR passes. They take turns in batches, so that a busy
// machine slows them alike.

#include "dagsel/Embed/Builder.h"

#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/TargetSelect.h"

#include <cstdio>
#include <ctime>
#include <fstream>

namespace {

namespace embed = dagsel::embed;
namespace ISD = dagsel::ISD;
using dagsel::MVT;
using Kernel = uint64_t(const uint64_t *Words, uint64_t Count);

const llvm::ExitOnError Check("jit-latency: ");

// A loop that hashes words. It has 5 instructions in each of these rounds, and
// 10 others, counted as in LLVM IR.
constexpr unsigned NumRounds = 8, NumInstructions = 5 * NumRounds + 10;
constexpr uint64_t Multiplier = 0x9E3779B97F4A7C15;

uint64_t computeDirectly(const uint64_t *Words, uint64_t Count, uint64_t Seed) {
  uint64_t Hash = Seed;
  for (uint64_t I = 0; I != Count; ++I)
    for (unsigned Round = 0; Round != NumRounds; ++Round) {
      uint64_t Mixed = (Hash ^ Words[I]) * (Multiplier + Round);
      Hash = (Mixed ^ Mixed >> (20 + Round)) + I;
    }
  return Hash;
}

/// Processor time, the kernel's included. By the wall clock, a busy machine
/// would hold up a long round far more often than a short one.
double getMicroseconds() {
  timespec Now{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &Now);
  return static_cast<double>(Now.tv_sec) * 1e6 +
         static_cast<double>(Now.tv_nsec) / 1e3;
}

/// What one round leaves: the time that it took, and whether the code was
/// right.
struct Outcome {
  double Microseconds;
  bool IsRight;
};

Outcome finishRound(double Start, Kernel *Made, uint64_t Seed) {
  double Taken = getMicroseconds() - Start;
  constexpr std::array<uint64_t, 3> Words{3, 14, 15};
  return {Taken, Made(Words.data(), Words.size()) ==
                     computeDirectly(Words.data(), Words.size(), Seed)};
}

Outcome runDagsel(embed::Builder &B, uint64_t Seed) {
  double Start = getMicroseconds();
  auto Number = [&](uint64_t N) { return B.getInteger(MVT::i64, N); };
  B.beginFunction(
      B.declareFunction("hash", {{MVT::i64}, {MVT::i64, MVT::i64}}));
  embed::Variable Index = B.createVariable(MVT::i64);
  embed::Variable State = B.createVariable(MVT::i64);
  embed::Block Loop = B.createBlock(), Done = B.createBlock();
  B.set(State, Number(Seed));
  B.jump(Loop);
  B.setInsertBlock(Loop);
  embed::Value I = B.get(Index), Hash = B.get(State);
  embed::Value Word = B.load(
      MVT::i64,
      B.binary(ISD::ADD, B.getParam(0), B.binary(ISD::SHL, I, Number(3))), {8});
  for (unsigned Round = 0; Round != NumRounds; ++Round) {
    embed::Value Mixed = B.binary(ISD::MUL, B.binary(ISD::XOR, Hash, Word),
                                  Number(Multiplier + Round));
    embed::Value High = B.binary(ISD::SRL, Mixed, Number(20 + Round));
    Hash = B.binary(ISD::ADD, B.binary(ISD::XOR, Mixed, High), I);
  }
  embed::Value Next = B.binary(ISD::ADD, I, Number(1));
  B.set(Index, Next);
  B.set(State, Hash);
  B.branch(B.compare(ISD::SETNE, Next, B.getParam(1)), Loop, Done);
  B.setInsertBlock(Done);
  B.ret({Hash});
  B.endFunction();
  embed::Result<embed::JITModule> Code = B.load();
  if (!Code)
    Check(llvm::createStringError(Code.error()));
  return finishRound(Start, Code->lookup<Kernel>("hash"), Seed);
}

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

double getTime(Outcome Result) {
  if (!Result.IsRight)
    Check(llvm::createStringError("a function gave a wrong result"));
  return Result.Microseconds;
}

double getMedian(std::vector<double> &Times) {
  std::ranges::sort(Times);
  return Times[Times.size() / 2];
}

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

unsigned long getResidentKiB() {
  std::ifstream Status("/proc/self/status");
  unsigned long Size = 0;
  for (std::string Word; Status >> Word;)
    if (Word == "VmRSS:")
      Status >> Size;
  return Size;
}

void watchMemory() {
  embed::Builder B;
  std::printf("resident KiB after rounds:");
  for (unsigned Round = 1, Shown = 100; Round <= 100'000; ++Round) {
    getTime(runDagsel(B, Round));
    if (Round == Shown) {
      std::printf("   %u: %lu", Round, getResidentKiB());
      Shown *= 10;
    }
  }
  std::printf("\n");
}

} // namespace

int main() {
  // First, so that nothing that the peer has freed can hide a leak.
  watchMemory();
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  compare("optimized", true, llvm::CodeGenOptLevel::Default);
  compare("unoptimized", false, llvm::CodeGenOptLevel::None);
}
