// The words of the `.dag` format, shared by its writer and its parser. A table
// of names is indexed by the enumeration; an empty name is the default.
#pragma once

#include "dagsel/SelectionDAG/Signature.h"
#include "dagsel/Support/FunctionInfo.h"
#include "dagsel/Support/TargetChoices.h"

#include "llvm/ADT/StringRef.h"

#include <array>

namespace dagsel::keywords {

using llvm::StringLiteral;

inline constexpr unsigned FormatVersion = 1;

inline constexpr StringLiteral Orderings[] = {"",        "relaxed", "acquire",
                                              "release", "acq_rel", "seq_cst"};
inline constexpr StringLiteral AtomicOperations[] = {
    "",          "swap",      "add",       "sub",     "and",      "nand",
    "or",        "xor",       "smax",      "smin",    "umax",     "umin",
    "fadd",      "fsub",      "fmax",      "fmin",    "fmaximum", "fminimum",
    "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"};
inline constexpr StringLiteral IndexedModes[] = {"", "pre_inc", "post_inc"};
inline constexpr StringLiteral Extensions[] = {"", "anyext", "sext", "zext"};
inline constexpr StringLiteral FrameRoles[] = {"local", "spill", "incoming",
                                               "outgoing"};
inline constexpr StringLiteral Exposures[] = {"", "addressed", "buffer",
                                              "guard"};
inline constexpr StringLiteral SymbolRoles[] = {"function", "data", "label",
                                                "alias", "ifunc"};
inline constexpr StringLiteral Linkages[] = {"", "internal", "private", "weak",
                                             "common"};
inline constexpr StringLiteral Visibilities[] = {"", "hidden", "protected"};
inline constexpr StringLiteral TLSModels[] = {
    "", "general_dynamic", "local_dynamic", "initial_exec", "local_exec"};

/// By bit of ArgInfo::Flags.
inline constexpr StringLiteral ArgFlags[] = {"zext", "sext",    "byval", "sret",
                                             "nest", "follows", "inreg"};
inline constexpr StringLiteral Aggregates[] = {"", "in_struct", "in_array",
                                               "in_integer_array"};

inline constexpr StringLiteral AsmRoles[] = {"register", "memory", "constant",
                                             "label", "named"};

struct FunctionFlag {
  StringLiteral Name;
  bool FunctionInfo::*Member;
};
inline constexpr FunctionFlag FunctionFlags[] = {
    {"noinline", &FunctionInfo::IsNeverInlined},
    {"optsize", &FunctionInfo::OptimizeForSize},
    {"minsize", &FunctionInfo::MinimizeSize},
    {"frame_pointer", &FunctionInfo::KeepFramePointer},
    {"frame_pointer_unless_leaf", &FunctionInfo::KeepFramePointerUnlessLeaf},
    {"frame_pointer_reserved", &FunctionInfo::ReservesFramePointer},
    {"error_code", &FunctionInfo::HasErrorCode},
    {"no_red_zone", &FunctionInfo::NoRedZone},
    {"absolute_addresses", &FunctionInfo::HasAbsoluteAddresses},
    {"no_jump_tables", &FunctionInfo::NoJumpTables},
    {"no_implicit_float", &FunctionInfo::NoImplicitFloat},
    {"flushes_denormals", &FunctionInfo::FlushesDenormals},
    {"no_unwind_table", &FunctionInfo::NoUnwindTable},
    {"no_merge", &FunctionInfo::KeepsCallsApart},
    {"no_plt", &FunctionInfo::LibraryAvoidsPLT},
    {"marks_entry", &FunctionInfo::MarksEntry},
    {"marks_jump_targets", &FunctionInfo::MarksJumpTargets},
    {"signs_return_address", &FunctionInfo::SignsReturnAddress},
    {"signs_in_leaf", &FunctionInfo::SignsInLeaf},
    {"signs_with_key_b", &FunctionInfo::SignsWithKeyB},
    {"calls_returns_twice", &FunctionInfo::CallsReturnsTwice},
    {"saves_all_integers", &FunctionInfo::SavesAllIntegers},
    {"probes_stack", &FunctionInfo::ProbesStack},
    {"sites", &FunctionInfo::HasSites},
    {"restores_pinned", &FunctionInfo::RestoresPinned},
    {"naked", &FunctionInfo::IsNaked},
    {"stack_guard", &FunctionInfo::HasStackGuard}};

struct FunctionNumber {
  StringLiteral Name;
  uint16_t FunctionInfo::*Member;
};
inline constexpr FunctionNumber FunctionNumbers[] = {
    {"entry_nops", &FunctionInfo::NumEntryNops},
    {"known_stack_align", &FunctionInfo::KnownStackAlign},
    {"wanted_stack_align", &FunctionInfo::WantedStackAlign}};

/// What may stand in a name without quotes.
constexpr bool isNameCharacter(char C) {
  return (C >= 'a' && C <= 'z') || (C >= 'A' && C <= 'Z') ||
         (C >= '0' && C <= '9') || C == '_' || C == '.' || C == '$' ||
         static_cast<unsigned char>(C) >= 0x80;
}

/// They may follow the triple, in this order.
inline constexpr std::pair<const char *, std::string TargetChoices::*>
    Choices[] = {{"abi", &TargetChoices::ABI},
                 {"isa", &TargetChoices::ISA},
                 {"code_model", &TargetChoices::CodeModel},
                 {"wchar_size", &TargetChoices::WideCharSize},
                 {"enum_size", &TargetChoices::EnumSize}};

} // namespace dagsel::keywords
