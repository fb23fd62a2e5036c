// Takes the input for a sequence of calls to the C API, and so to the builder
// behind it. The first mistake spoils a module, so most choices are ones that
// fit; a few are anything at all.

#include "Fuzzer.h"

#include "dagsel-c/dagsel.h"

#include "llvm/ADT/ArrayRef.h"

#include <utility>
#include <vector>

using namespace dagsel::test;

namespace {

class Client {
public:
  explicit Client(llvm::ArrayRef<uint8_t> Input) : Input(Input) {
    auto [Triple, Features] = Machines[take() % Machines.size()];
    B = dagsel_create(Triple, nullptr, Features,
                      take() % (2 * DAGSEL_RUN_OPTIMIZER) | DAGSEL_VERIFY);
  }
  Client(const Client &) = delete;
  Client &operator=(const Client &) = delete;
  ~Client() { dagsel_destroy(B); }

  void run() {
    while (!Input.empty()) {
      beginFunction();
      while (!Input.empty() && take() != 0)
        take() % 4 == 0 ? addStatement() : Values.push_back(makeValue());
      endFunction();
      if (Input.empty() || take() % 2 == 0)
        finishModule();
    }
    finishModule();
  }

private:
  struct Prototype {
    std::vector<dagsel_param> Results, Params;
    bool IsVariadic = false;
    dagsel_function_type view() const {
      return {Results.data(), Results.size(), Params.data(), Params.size(),
              IsVariadic};
    }
  };

  uint8_t take() {
    if (Input.empty())
      return 0;
    return std::exchange(Input, Input.drop_front()).front();
  }
  bool isWild() { return take() >= 250; }
  /// Mostly small.
  uint64_t takeNumber() {
    uint64_t Number = static_cast<int8_t>(take());
    for (unsigned Left = take() / 32 * isWild(); Left != 0; --Left)
      Number = Number << 8 | take();
    return Number;
  }
  uint32_t takeAlignment() { return isWild() ? takeNumber() : 1 << take() % 7; }
  unsigned takeOrdering() { return take() % 5 + isWild(); }
  dagsel_type takeType();
  dagsel_type takeStruct();
  template <typename Handle> Handle pick(const std::vector<Handle> &Known) {
    if (Known.empty() || take() == 255)
      return {takeNumber()};
    return Known[Known.size() - 1 - take() % Known.size()];
  }
  dagsel_value pickValue(dagsel_type Type);
  dagsel_value pickAddress() { return pickValue(DAGSEL_POINTER); }
  std::vector<dagsel_value> pickValues(llvm::ArrayRef<dagsel_param> For);
  Prototype takePrototype();

  void beginFunction();
  void endFunction();
  void finishModule();
  void defineData();
  dagsel_value makeOperation();
  dagsel_value makeValue();
  void addStatement();
  void addRuntimeStatement();
  void endBlock();

  llvm::ArrayRef<uint8_t> Input;
  dagsel_builder *B = nullptr;
  Prototype Own;
  std::vector<dagsel_global> Globals;
  std::vector<dagsel_type> Structs;
  /// Those of the insert block. Others reach it through variables.
  std::vector<dagsel_value> Values;
  std::vector<dagsel_variable> Variables;
  std::vector<dagsel_type> VariableTypes;
  std::vector<dagsel_block> Blocks;
  size_t NumBegunBlocks = 0;
};

dagsel_type Client::takeType() {
  static constexpr std::array Scalars{
      DAGSEL_POINTER,   DAGSEL_INT(32),   DAGSEL_INT(64),   DAGSEL_INT(8),
      DAGSEL_INT(16),   DAGSEL_INT(1),    DAGSEL_INT(128),  DAGSEL_INT(33),
      DAGSEL_FLOAT(32), DAGSEL_FLOAT(64), DAGSEL_FLOAT(16), DAGSEL_FLOAT(128)};
  uint8_t Kind = take();
  if (Kind == 255)
    return takeNumber();
  dagsel_type Scalar =
      Kind >= 250 ? DAGSEL_INT(take()) : Scalars[Kind % Scalars.size()];
  return take() < 192 ? Scalar : DAGSEL_VECTOR(Scalar, 1 + take() % 17);
}

dagsel_type Client::takeStruct() {
  std::vector<dagsel_field> Fields(1 + take() % 3);
  uint32_t Stride = 4 << take() % 3, Size = 0;
  for (dagsel_field &Each : Fields) {
    Each = {takeType(), isWild() ? take() : Size};
    Size += Stride;
  }
  Structs.push_back(dagsel_declare_c_struct(B, Fields.data(), Fields.size(),
                                            Size + 16 * (take() % 2),
                                            1 << take() % 3));
  return Structs.back();
}

dagsel_value Client::pickValue(dagsel_type Type) {
  if (llvm::is_contained(Structs, Type))
    Type = DAGSEL_POINTER;
  if (take() == 255)
    return pick(Values);
  dagsel_value Zero = dagsel_get_integer(B, DAGSEL_POINTER, 0);
  dagsel_type Exact = Type == DAGSEL_POINTER ? dagsel_get_type(B, Zero) : Type;
  std::vector<dagsel_value> Fitting;
  for (dagsel_value Each : Values)
    if (dagsel_get_type(B, Each) == Exact)
      Fitting.push_back(Each);
  if (!Fitting.empty() && take() % 4 != 0)
    return pick(Fitting);
  if (take() % 2 == 0)
    return dagsel_read(B, Type, dagsel_get_param(B, 0), 1, 0);
  auto Number = static_cast<int64_t>(takeNumber());
  return (Type & 0xFF) == DAGSEL_FLOAT(0)
             ? dagsel_get_float(B, Type, static_cast<double>(Number) / 4)
             : dagsel_get_integer(B, Type, Number);
}

std::vector<dagsel_value> Client::pickValues(llvm::ArrayRef<dagsel_param> For) {
  std::vector<dagsel_value> Picked;
  for (const dagsel_param &Param : For)
    Picked.push_back(pickValue(Param.type));
  return Picked;
}

/// Its first parameter is an address.
Client::Prototype Client::takePrototype() {
  Prototype Made{{}, {{DAGSEL_POINTER, DAGSEL_PLAIN, 0, 0}}, take() >= 224};
  for (std::vector<dagsel_param> *List : {&Made.Results, &Made.Params})
    for (unsigned Left = take() % 3 + take() / 240 * 10; Left != 0; --Left) {
      dagsel_param &Param = List->emplace_back(takeType());
      if (take() >= 224)
        Param = {Param.type, take() % 7U, uint32_t(takeNumber()),
                 takeAlignment()};
      else if (take() >= 240)
        Param.type = takeStruct();
    }
  return Made;
}

void Client::beginFunction() {
  Own = takePrototype();
  dagsel_function_type Type = Own.view();
  std::string Name = isWild() ? std::string(take() % 3, char(take()))
                              : "f" + std::to_string(Globals.size());
  Globals.push_back(dagsel_declare_function(B, Name.c_str(), &Type,
                                            take() % 4 + 4 * isWild()));
  dagsel_function_options Options{};
  if (take() >= 192)
    Options = {take(), 1U << take() % 8, uint16_t(take() % 4), {}, {}};
  dagsel_begin_function_with(B, Globals.back(), &Options);
  // Now and then the handles of the last function are kept, though stale.
  if (!isWild()) {
    Values.clear();
    Variables.clear();
    VariableTypes.clear();
  }
  Blocks.clear();
  NumBegunBlocks = 0;
  for (unsigned I = 0; I != Own.Params.size(); ++I)
    Values.push_back(dagsel_get_param(B, I));
}

void Client::endFunction() {
  for (;; dagsel_set_insert_block(B, Blocks[NumBegunBlocks++])) {
    std::vector<dagsel_value> Results = pickValues(Own.Results);
    dagsel_return(B, Results.data(), Results.size());
    Values.clear();
    if (NumBegunBlocks == Blocks.size())
      break;
  }
  if (!isWild())
    dagsel_end_function(B);
}

void Client::finishModule() {
  bool IsSpoiled = dagsel_get_error(B) != nullptr;
  size_t Size = 0;
  const char *Output = dagsel_finish(B, &Size);
  const char *Error = dagsel_get_error(B);
  if ((Output == nullptr) != (Error != nullptr))
    reportFault("a module must give either output or an error");
  if (Error)
    checkRefusal(Error);
  else if (Output[Size] != 0 || (IsSpoiled && !Globals.empty()))
    reportFault("the output is not what the API promises");
  Globals.clear();
}

void Client::defineData() {
  std::string Name = "d" + std::to_string(Globals.size());
  auto *Declare =
      take() < 192 ? dagsel_declare_data : dagsel_declare_thread_local;
  Globals.push_back(Declare(B, Name.c_str(), take() % 4));
  std::vector<dagsel_address> Addresses(take() % 3);
  for (dagsel_address &Each : Addresses)
    Each = {takeNumber(), pick(Globals), static_cast<int64_t>(takeNumber())};
  std::vector<uint8_t> Bytes(take(), take());
  bool IsZero = take() % 2;
  // A large size is allowed, and would only spend the fuzzer's memory.
  dagsel_define_data(B, isWild() ? pick(Globals) : Globals.back(),
                     IsZero ? nullptr : Bytes.data(), Bytes.size(),
                     takeAlignment() % 100000, take() % 2, Addresses.data(),
                     Addresses.size());
}

dagsel_value Client::makeOperation() {
  unsigned Opcode = take() % (DAGSEL_THREADPOINTER + 2);
  dagsel_type Type = takeType();
  std::vector<dagsel_value> Operands(take() % 4 + take() / 248 * 13);
  for (dagsel_value &Each : Operands)
    Each = pickValue(take() % 2 == 0 ? Type : takeType());
  if (Opcode >= DAGSEL_EXTRACT_ELEMENT && Opcode <= DAGSEL_RETURNADDR)
    return dagsel_operation_with(B, Opcode, Type, Operands.data(),
                                 Operands.size(), takeNumber() % 16);
  return dagsel_operation(B, Opcode, take() < 224 ? Type : DAGSEL_VOID,
                          Operands.data(), Operands.size());
}

dagsel_value Client::makeValue() {
  dagsel_type Type = takeType();
  dagsel_value First = pickValue(Type), Second = pickValue(Type);
  switch (take() % 17) {
  case 0:
    return dagsel_compare(B, take() % (DAGSEL_UNORDERED + 2), First, Second);
  case 1:
    return dagsel_select(B, pickValue(DAGSEL_INT(1)), First, Second);
  case 2: {
    std::vector<int> Lanes(take() % 18);
    for (int &Lane : Lanes)
      Lane = static_cast<int>(isWild() ? takeNumber() : take() % 5 - 1);
    return dagsel_shuffle(B, First, Second, Lanes.data(), Lanes.size());
  }
  case 3: {
    dagsel_value Address = pickAddress();
    uint32_t Alignment = takeAlignment();
    return dagsel_read(B, Type, Address, Alignment, take() % 2);
  }
  case 4: {
    uint64_t Size = isWild() ? takeNumber() : take() * take();
    return dagsel_create_stack_slot(B, Size, takeAlignment());
  }
  case 5:
    return dagsel_get_address(B, pick(Globals));
  case 6:
    return Variables.empty() ? First : dagsel_get(B, pick(Variables));
  case 7: {
    dagsel_value Address = pickAddress();
    unsigned Opcode = take() % DAGSEL_TRAP;
    return dagsel_update_in_order(B, Opcode, Address, First, takeOrdering());
  }
  case 8:
    return makeOperation();
  case 9: {
    dagsel_value Whole = pick(Values);
    return dagsel_get_result(B, Whole, take() % 3);
  }
  case 10:
    return dagsel_shuffle_by(B, First, Second);
  case 11: {
    dagsel_value Address = pickAddress();
    return dagsel_compare_exchange(B, Address, First, Second, takeOrdering());
  }
  case 12: {
    dagsel_value Address = pickAddress();
    return dagsel_read_in_order(B, Type, Address, takeOrdering());
  }
  case 13:
    return dagsel_binary(B, DAGSEL_SSHLSAT + take() % 15, First, Second);
  case 14:
    if (Blocks.empty())
      return dagsel_get_undefined(B, Type);
    return dagsel_get_address(B, dagsel_get_label(B, pick(Blocks)));
  default:
    return dagsel_binary(B, take() % DAGSEL_TRUNCATE, First, Second);
  }
}

void Client::addRuntimeStatement() {
  switch (take() % 9) {
  case 0:
    dagsel_read(B, takeType(), pickAddress(), 1, 0);
    return dagsel_tag_last(B, 1 + take());
  case 1:
    return dagsel_trap_if(B, pickValue(DAGSEL_INT(1)), takeNumber());
  case 2:
    VariableTypes.push_back(DAGSEL_POINTER);
    return Variables.push_back(dagsel_create_reference(B));
  case 3:
    return dagsel_set_convention(B, take() < 192 ? DAGSEL_CC_TAIL : take() % 12,
                                 take() % 2);
  case 4:
    dagsel_pin_register(B, nullptr, take() % 2);
    dagsel_set_pinned(B, pickAddress());
    return Values.push_back(dagsel_get_pinned(B));
  case 5: {
    std::vector<dagsel_global> Caught(take() % 3);
    dagsel_block Pad =
        dagsel_create_landing_pad(B, Caught.data(), Caught.size(), take() % 2);
    dagsel_block Before = dagsel_get_insert_block(B);
    dagsel_set_insert_block(B, Pad);
    dagsel_value Exception = dagsel_get_exception(B, Pad);
    if (take() % 2 == 0) {
      dagsel_resume(B, Exception);
    } else {
      dagsel_begin_catch(B, Exception);
      Blocks.push_back(dagsel_create_block(B));
      dagsel_jump(B, pick(Blocks));
    }
    dagsel_set_insert_block(B, Before);
    return dagsel_set_landing_pad(B, Pad);
  }
  default:
    Values.push_back(dagsel_mark_reference(B, pickAddress()));
  }
}

void Client::addStatement() {
  switch (take() % 10) {
  case 8:
  case 9:
    return addRuntimeStatement();
  case 0:
    return defineData();
  case 1: {
    dagsel_value Stored = pick(Values), Address = pickAddress();
    uint32_t Alignment = takeAlignment();
    return dagsel_write(B, Stored, Address, Alignment, take() % 2);
  }
  case 2:
    VariableTypes.push_back(takeType());
    Variables.push_back(dagsel_create_variable(B, VariableTypes.back()));
    [[fallthrough]];
  case 3:
    if (size_t Back = take() % 4; Back < Variables.size())
      dagsel_set(B, Variables.rbegin()[Back],
                 pickValue(VariableTypes.rbegin()[Back]));
    return;
  case 4: {
    Prototype Callee = takePrototype();
    dagsel_function_type Type = Callee.view();
    std::vector<dagsel_value> Arguments = pickValues(Callee.Params);
    if (Callee.IsVariadic)
      Arguments.push_back(pick(Values));
    dagsel_value Result = dagsel_call_address(
        B, pickAddress(), &Type, Arguments.data(), Arguments.size());
    if (!Callee.Results.empty())
      Values.push_back(Result);
    return;
  }
  case 5: {
    std::vector<dagsel_value> Arguments = pickValues(Own.Params);
    dagsel_call(B, pick(Globals), Arguments.data(), Arguments.size());
    return;
  }
  default:
    endBlock();
  }
}

void Client::endBlock() {
  for (unsigned Left = 1 + take() % 2; Left != 0; --Left)
    Blocks.push_back(dagsel_create_block(B));
  dagsel_block First = pick(Blocks), Second = pick(Blocks);
  if (take() >= 224)
    dagsel_mark_cold(B, First);
  switch (take() % 7) {
  case 0:
    dagsel_jump(B, First);
    break;
  case 1: {
    std::vector<dagsel_case> Cases(take() % 9);
    for (dagsel_case &Each : Cases)
      Each = {static_cast<int64_t>(takeNumber()), pick(Blocks)};
    dagsel_switch(B, pickValue(takeType()), Cases.data(), Cases.size(), First);
    break;
  }
  case 2: {
    dagsel_function_type Type = Own.view();
    std::vector<dagsel_value> Arguments = pickValues(Own.Params);
    dagsel_tail_call(B, pickAddress(), &Type, Arguments.data(),
                     Arguments.size());
    break;
  }
  case 3:
    if (!isWild())
      dagsel_unreachable(B);
    break;
  case 4:
    dagsel_get_label(B, First);
    dagsel_jump_indirectly(B, pickAddress());
    break;
  default: {
    dagsel_value Condition = pickValue(DAGSEL_INT(1));
    uint32_t Weight = takeNumber();
    dagsel_weighted_branch(B, Condition, First, Second, Weight, takeNumber());
  }
  }
  dagsel_set_insert_block(B, Blocks[NumBegunBlocks++]);
  // Values of other blocks are allowed only where they dominate.
  if (take() < 192)
    Values.clear();
}

} // namespace

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  Client({Data, Size}).run();
  return 0;
}
