// Each thread has a Compiler of its own, and takes the next function that
// nobody has. Two rules make the output independent of their timing:
//
//  - Functions are written in order. One that is ready early is put aside, and
//    whoever writes its predecessor goes on to write it.
//  - A function may add a symbol, as for a library call, only once all earlier
//    functions are compiled and all later ones are at rest. That is rare, and
//    in return the Module is read without any lock.

#include "Compiler/Threads.h"

#include "Compiler/Timing.h"
#include "dagsel/Compiler/FailureSource.h"
#include "dagsel/Emit/FileWriter.h"
#include "dagsel/Machine/MachineFunction.h"
#include "dagsel/Module/Module.h"

#include <condition_variable>
#include <map>
#include <pthread.h>
#include <set>
#include <thread>

using llvm::Error;

namespace dagsel {
namespace {

class Team {
public:
  Team(Module &M, llvm::ArrayRef<SymbolId> Functions,
       const CompilerOptions &Options, Compiler &Main)
      : M(M), Functions(Functions), Options(Options), Main(Main),
        PutAside(Functions.size()), FirstFailed(Functions.size()) {}

  Error run(ModuleSource &Source, llvm::ArrayRef<FunctionBuilder> Builders);

private:
  using Lock = std::unique_lock<std::mutex>;

  /// One thread's Compiler writes to it.
  struct Worker final : FileWriter {
    Error addFunction(const MachineFunction &MF,
                      const TargetEmitter &Target) override {
      Owner->handIn(Position, MF, Target);
      return Error::success();
    }
    Error finish() override { return Error::success(); }

    Team *Owner = nullptr;
    const FunctionBuilder *Build = nullptr;
    /// It outlives the thread, since its emitters serve what was put aside.
    std::unique_ptr<Compiler> Pipeline;
    size_t Position = 0;
    PhaseTimes Times{};
  };
  struct Finished {
    MachineFunction Code;
    const TargetEmitter *Target;
  };

  void work(Worker &Self);
  bool takeNext(Worker &Self);
  void handIn(size_t Position, const MachineFunction &MF,
              const TargetEmitter &Target);
  void write(size_t Position, const MachineFunction &MF,
             const TargetEmitter &Target);
  void runAlone(llvm::function_ref<void()> Change);
  void fail(size_t Position, Error Problem);

  Module &M;
  llvm::ArrayRef<SymbolId> Functions;
  const CompilerOptions &Options;
  Compiler &Main;

  std::mutex Mutex; ///< Guards all that follows.
  std::condition_variable Changed;
  std::map<std::thread::id, const Worker *> ByThread;
  std::vector<std::unique_ptr<Finished>> PutAside;
  /// The positions of the functions that wait to change the module.
  std::set<size_t> Waiting;
  size_t NextToBuild = 0, NextToWrite = 0, FirstFailed;
  /// The threads that may be reading the module.
  unsigned NumBusy = 0;
  std::string Failure;
};

} // namespace

void Team::fail(size_t Position, Error Problem) {
  std::string Message = toString(std::move(Problem));
  Lock Held(Mutex);
  if (Position < FirstFailed) {
    FirstFailed = Position;
    Failure = std::move(Message);
  }
}

void Team::runAlone(llvm::function_ref<void()> Change) {
  Lock Held(Mutex);
  size_t Position = ByThread[std::this_thread::get_id()]->Position;
  Waiting.insert(Position);
  --NumBusy;
  Changed.notify_all();
  Changed.wait(Held,
               [&] { return NumBusy == 0 && *Waiting.begin() == Position; });
  Change();
  Waiting.erase(Position);
  ++NumBusy;
  Changed.notify_all();
}

void Team::write(size_t Position, const MachineFunction &MF,
                 const TargetEmitter &Target) {
  if (Error Problem = Main.getWriter()->addFunction(MF, Target))
    fail(Position,
         llvm::createStringError("in function '" + M[MF.Info.Symbol].Name +
                                 "': " + toString(std::move(Problem))));
}

/// NextToWrite moves on only after a write, so one thread writes at a time.
void Team::handIn(size_t Position, const MachineFunction &MF,
                  const TargetEmitter &Target) {
  Lock Held(Mutex);
  bool IsNext = Position == NextToWrite;
  Held.unlock();
  if (IsNext) {
    write(Position, MF, Target);
    Held.lock();
    ++NextToWrite;
  } else {
    auto Copy = std::make_unique<Finished>(Finished{MF, &Target});
    Held.lock();
    PutAside[Position] = std::move(Copy);
  }
  while (NextToWrite < FirstFailed && PutAside[NextToWrite]) {
    size_t Due = NextToWrite;
    std::unique_ptr<Finished> Ready = std::move(PutAside[Due]);
    Held.unlock();
    write(Due, Ready->Code, *Ready->Target);
    Ready.reset();
    Held.lock();
    ++NextToWrite;
  }
}

bool Team::takeNext(Worker &Self) {
  Lock Held(Mutex);
  --NumBusy;
  if (!Waiting.empty()) {
    Changed.notify_all();
    Changed.wait(Held, [&] { return Waiting.empty(); });
  }
  if (NextToBuild >= FirstFailed)
    return false;
  Self.Position = NextToBuild++;
  ++NumBusy;
  return true;
}

void Team::work(Worker &Self) {
  {
    Lock Held(Mutex);
    ByThread[std::this_thread::get_id()] = &Self;
    ++NumBusy;
  }
  CompilerOptions Own = Options;
  Own.Triple.clear(); // The module has it by now.
  Own.Writer = &Self;
  Own.Times = Options.Times ? &Self.Times : nullptr;
  if (Error Problem =
          Compiler::create(M, Own, llvm::nulls()).moveInto(Self.Pipeline))
    fail(0, std::move(Problem));

  while (takeNext(Self)) {
    Error Problem = Self.Pipeline->buildFunction([&](SelectionDAG &DAG) {
      return (*Self.Build)(Functions[Self.Position], DAG);
    });
    if (!Problem)
      Problem = Self.Pipeline->compileFunction();
    if (Problem)
      fail(Self.Position, std::move(Problem));
  }
}

Error Team::run(ModuleSource &Source,
                llvm::ArrayRef<FunctionBuilder> Builders) {
  M.shareBetweenThreads(
      [this](llvm::function_ref<void()> Change) { runAlone(Change); });
  std::vector<Worker> Workers(Builders.size());
  for (size_t I = 0; I != Workers.size(); ++I) {
    Workers[I].Owner = this;
    Workers[I].Build = &Builders[I];
  }
  // std::thread would end the process if there is no memory for a stack. Any
  // number of workers writes the same file.
  auto Start = [](void *Pointer) -> void * {
    auto *Self = static_cast<Worker *>(Pointer);
    Self->Owner->work(*Self);
    return nullptr;
  };
  std::vector<pthread_t> Threads;
  for (Worker &Each : llvm::drop_begin(Workers))
    if (pthread_t Made{}; pthread_create(&Made, nullptr, Start, &Each) == 0)
      Threads.push_back(Made);
  work(Workers.front());
  for (pthread_t Each : Threads)
    pthread_join(Each, nullptr);
  M.shareBetweenThreads(nullptr);

  if (Options.Times)
    for (const Worker &Each : Workers)
      for (unsigned P = 0; P != NumPhases; ++P)
        (*Options.Times)[P] += Each.Times[P];
  if (FirstFailed == Functions.size())
    return Main.finish();
  return addFailureSource(llvm::createStringError(Failure), Source, M,
                          Functions[FirstFailed], Options);
}

Error compileOnThreads(Module &M, ModuleSource &Source,
                       llvm::ArrayRef<FunctionBuilder> Builders,
                       const CompilerOptions &Options, Compiler &Main) {
  return Team(M, Source.functions(), Options, Main).run(Source, Builders);
}

} // namespace dagsel
