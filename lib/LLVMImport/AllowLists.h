// All that IR can say besides instructions and types, and what becomes of each
// thing. test/Import/allow-lists.test compares these with LLVM's own lists.
#pragma once

#include "dagsel/Support/AllowList.h"

namespace dagsel::allowed {

using enum Verdict;

/// Of functions, calls, parameters and results. One that is refused does no
/// harm if its value turns it off.
inline constexpr AllowListRow Attributes[] = {
    {ActedOn,
     "target-cpu target-features frame-pointer uwtable nounwind optsize "
     "minsize naked noredzone cold returns_twice nobuiltin builtin no-builtins "
     "no-builtin-* disable-tail-calls "
     "no-jump-tables noimplicitfloat nomerge nonlazybind use-soft-float "
     "denormal-fp-math denormal-fp-math-f32 strictfp trap-func-name "
     "dontcall-error dontcall-warn interrupt"},
    {ActedOn, "stackrealign warn-stack-size fentry-call instrument-function-* "
              "patchable-function-entry patchable-function-prefix "
              "patchable-function-entry-section"},
    {ActedOn,
     "align alignstack byval elementtype inreg nest signext sret zeroext"},
    {ActedOn, "ssp sspstrong sspreq stack-protector-buffer-size probe-stack "
              "stack-probe-size nocf_check branch-target-enforcement "
              "sign-return-address sign-return-address-key"},
    {ActedOn, "alwaysinline inlinehint noinline noduplicate"},
    // Promises about what the code does, which only an optimizer can use.
    {Safe, "allocalign allockind allocptr allocsize alloc-family "
           "alloc-variant-zeroed byref captures dead_on_return dead_on_unwind "
           "dereferenceable dereferenceable_or_null immarg initializes memory "
           "mustprogress noalias nocallback nocapture nocreateundeforpoison "
           "nodivergencesource noext nofpclass nofree nonnull norecurse "
           "noreturn nosync noundef range readnone readonly returned "
           "speculatable vscale_range willreturn writable writeonly "
           "gc-leaf-function llvm.assume modular-format"},
    // Leave to be less exact, which dagsel does not take.
    {Safe, "no-trapping-math approx-func-fp-math less-precise-fpmad "
           "no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math "
           "unsafe-fp-math reciprocal-estimates"},
    // Advice on speed, and instructions for passes that run on the IR.
    {Safe, "tune-cpu min-legal-vector-width prefer-vector-width "
           "hot jumptable optnone optdebug optforfuzzing "
           "noprofile skipprofile profile-sample-accurate use-sample-profile "
           "sample-profile-suffix-elision-policy no-inline-line-tables "
           "coro_elide_safe coro_only_destroy_when_complete fmv-features "
           "vector-function-abi-variant _ZGV* function-inline-* "
           "call-inline-cost call-threshold-bonus inline-remark memprof "
           "cfi-canonical-jump-table statepoint-id statepoint-num-patch-bytes"},
    // The sanitizers have done their work on the IR, or are told to leave it.
    {Safe, "sanitize_address sanitize_alloc_token sanitize_hwaddress "
           "sanitize_memory sanitize_numerical_stability sanitize_realtime "
           "sanitize_realtime_blocking sanitize_thread sanitize_type "
           "disable_sanitizer_instrumentation nosanitize_bounds "
           "nosanitize_coverage no_sanitize_* xray-skip-entry xray-skip-exit"},
    // These forbid what dagsel never does: to add a condition to a call, to
    // assume that null is no address, or to address a thread-local by a
    // segment.
    {Safe, "convergent null_pointer_is_valid indirect-tls-seg-refs"},
    // It may let a statepoint's values die at the call. They never do.
    {Safe, "deopt-lowering"},
    // Calls and returns pair up anyway. The module's flag makes the note.
    {Safe, "guarded-control-stack"},
    // Realigning where an object needs it costs only time.
    {Safe, "no-realign-stack"},
    // These mean something only on Windows.
    {Safe, "no-stack-arg-probe guard_nocf thunk "
           "allow_direct_access_in_hot_patch_function"},

    {Refused, "inalloca preallocated swiftasync swifterror swiftself "
              "cmse_nonsecure_call no_callee_saved_registers aarch64_*"},
    {RefusedOnBody,
     "split-stack save-fp cmse_nonsecure_entry "
     "no_caller_saved_registers presplitcoroutine implicit-section-name"},
    {RefusedOnBody, "mnop-mcount mrecord-mcount function-instrument "
                    "xray-* patchable-function hybrid_patchable "
                    "loader-replaceable marked_for_windows_hot_patching"},
    {RefusedOnBody,
     "safestack shadowcallstack hw-shadow-stack sanitize_memtag "
     "speculative_load_hardening fn_ret_thunk_extern zero-call-used-regs "
     "branch-protection-pauth-lr aarch64-jump-table-hardening ptrauth-*"},
};

/// As with attributes, a flag that is zero asks for nothing.
inline constexpr AllowListRow ModuleFlags[] = {
    {ActedOn,
     "PIE~Level Code~Model Large~Data~Threshold RtLibUseGOT target-abi "
     "riscv-isa SmallDataLimit override-stack-alignment cf-protection-branch "
     "cf-protection-return branch-target-enforcement "
     "guarded-control-stack sign-return-address "
     "sign-return-address-all sign-return-address-with-bkey "
     "stack-protector-guard stack-protector-guard-offset "
     "stack-protector-guard-reg stack-protector-guard-symbol"},
    // Each function or global says the same of itself.
    {Safe, "PIC~Level uwtable frame-pointer probe-stack stack-probe-size "
           "direct-access-external-data SemanticInterposition"},
    // The front end has applied these. They let a linker warn of a mismatch.
    {ActedOn, "wchar_size min_enum_size"},
    {Safe, "arm-eabi-fp-* SDK~Version"},
    // They say how to write debug info, and are judged if there is any.
    {Safe, "Dwarf~Version Debug~Info~Version DWARF64 CodeView CodeViewGHash "
           "debug-info-assignment-tracking"},
    // Leave to make shorter code, which dagsel does not take.
    {Safe, "SkipRaxSetup MaxTLSAlign"},
    // These matter only together with something that is refused.
    {Safe, "indirect_branch_cs_prefix kcfi-* "
           "cfi-normalize-integers CFI~Canonical~Jump~Tables"},
    // For passes on the IR, and for the link-time optimizer.
    {Safe, "ProfileSummary CSProfileSummary CG~Profile EnableValueProfiling "
           "MemProfProfileFilename EnableSplitLTOUnit ThinLTO UnifiedLTO "
           "Unique~Source~File~Identifier Virtual~Function~Elim "
           "StrictVTablePointers "
           "StrictVTablePointersRequirement openmp nosanitize_* alloc-token-*"},
    {Refused, "kcfi Cross-DSO~CFI cfguard ehcontguard "
              "function_return_thunk_extern branch-protection-pauth-lr "
              "cf-branch-label-scheme ptrauth-* aarch64-elf-pauthabi-* "
              "tag-stack-memory-buildattr"},
};

/// Of instructions and of globals.
inline constexpr AllowListRow MetadataKinds[] = {
    {ActedOn,
     "prof absolute_symbol associated func_sanitize tbaa invariant.load"},
    // Promises about values and about memory.
    {Safe, "tbaa.struct range invariant.group alias.scope "
           "noalias noalias.addrspace nonnull dereferenceable "
           "dereferenceable_or_null align noundef nofree captures callees "
           "callback callee_type type vcall_visibility llvm.access.group "
           "llvm.mem.parallel_loop_access"},
    // Advice on speed, or leave to be less exact, less ordered or less guarded.
    {ActedOn, "nontemporal"},
    {Safe, "riscv-nontemporal-domain unpredictable make.implicit "
           "llvm.loop irr_loop section_prefix fpmath mmra stack-protector"},
    // For passes on the IR.
    {Safe, "annotation nosanitize memprof callsite alloc_token "
           "coro.outside.frame PGOFuncName PGOName guid thinlto_src_module "
           "thinlto_src_file inline_history is_base_value"},
    {ActedOn, "dbg DIAssignID"},
    // Places in the source, and types for other systems' debug info.
    {Safe, "srcloc heapallocsite llvm.preserve.access.index"},
    {Refused, "exclude implicit.ref kcfi_type pcsections"},
};

inline constexpr AllowListRow NamedMetadata[] = {
    {ActedOn, "llvm.module.flags llvm.named.register.* llvm.dbg.cu"},
    // The name of the front end, and notes for passes on the IR.
    {Safe, "llvm.ident llvm.errno.tbaa llvm.gcov llvm.tysan.globals"},
    {Refused, "llvm.linker.options llvm.dependent-libraries llvm.commandline "
              "llvm.embedded.objects llvm.pseudo_probe_desc llvm.stats"},
};

/// Of global variables.
inline constexpr AllowListRow VariableAttributes[] = {
    // For a pass on the IR. clang puts it on a block that captures nothing.
    {Safe, "objc_arc_inert"},
    {ActedOn, "bss-section data-section relro-section rodata-section"},
    {Refused, "toc-data"},
};

/// Of the variables with appending linkage.
inline constexpr AllowListRow SpecialVariables[] = {
    {ActedOn,
     "llvm.used llvm.compiler.used llvm.global_ctors llvm.global_dtors"},
    // For tools that read IR.
    {Safe, "llvm.global.annotations"},
};

} // namespace dagsel::allowed
