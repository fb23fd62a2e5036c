// What becomes of each feature that LLVM knows for this target.
#pragma once

#include "dagsel/Support/AllowList.h"

namespace dagsel::X86 {

inline constexpr AllowListRow AllowedFeatures[] = {
    {Verdict::ActedOn, "aes avx avx2 avx512f bmi bmi2 crc32 cx16 f16c fma "
                       "lzcnt movbe pclmul popcnt rdrnd rdseed sha soft-float "
                       "sse sse2 sse3 sse4.1 sse4.2 ssse3 vaes vpclmulqdq "
                       "vzeroupper x87"},
    {Verdict::Required, "64bit 64bit-mode cmov"},
    // Other modes and ABIs.
    {Verdict::Refused, "16bit-mode 32bit-mode tagged-globals x32"},
    // Hardening.
    {Verdict::Refused,
     "harden-sls-ijmp harden-sls-ret lvi-cfi lvi-load-hardening retpoline "
     "retpoline-external-thunk retpoline-indirect-branches "
     "retpoline-indirect-calls seses"},
    // Advice on speed, and the names of processors.
    {Verdict::Safe,
     "allow-light-256-bit branch-hint branchfusion ermsb false-deps-getmant "
     "false-deps-lzcnt-tzcnt false-deps-mulc false-deps-mullq false-deps-perm "
     "false-deps-popcnt false-deps-range fast-11bytenop fast-15bytenop "
     "fast-7bytenop fast-bextr fast-dpwssd fast-gather fast-hops fast-imm16 "
     "fast-lzcnt fast-movbe fast-scalar-fsqrt fast-scalar-shift-masks "
     "fast-shld-rotate fast-variable-crosslane-shuffle "
     "fast-variable-perlane-shuffle fast-vector-fsqrt fast-vector-shift-masks "
     "faster-shift-than-shuffle fsrm idivl-to-divb idivq-to-divl lea-sp "
     "lea-uses-ag macrofusion no-bypass-delay no-bypass-delay-blend "
     "no-bypass-delay-mov no-bypass-delay-shuffle pad-short-functions "
     "prefer-128-bit prefer-256-bit prefer-legacy-setcc prefer-mask-registers "
     "prefer-movmsk-over-vtest prefer-no-gather prefer-no-scatter "
     "sbb-dep-breaking slow-3ops-lea slow-incdec slow-lea slow-pmaddwd "
     "slow-pmulld slow-pmullq slow-shld slow-two-mem-ops "
     "slow-unaligned-mem-16 slow-unaligned-mem-32 "
     "tuning-fast-imm-vector-shift use-glm-div-sqrt-costs use-slm-arith-costs"},
    // These allow instructions, or describe a machine, that dagsel makes no use
    // of.
    {Verdict::Safe,
     "adx amx-avx512 amx-bf16 amx-complex amx-fp16 amx-fp8 amx-int8 amx-movrs "
     "amx-tf32 amx-tile avx10.1 avx10.1-512 avx10.2 avx10.2-512 avx512bf16 "
     "avx512bitalg avx512bw avx512cd avx512dq avx512fp16 avx512ifma avx512vbmi "
     "avx512vbmi2 avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq "
     "avxifma avxneconvert avxvnni avxvnniint16 avxvnniint8 ccmp cf cldemote "
     "clflushopt clwb clzero cmpccxadd cx8 egpr enqcmd evex512 fma4 fsgsbase "
     "fxsr gfni hreset inline-asm-use-gpr32 invpcid kl lwp mmx movdir64b "
     "movdiri movrs mwaitx ndd nf nopl pconfig pku ppx prefetchi prfchw "
     "ptwrite push2pop2 raoint rdpid rdpru rtm sahf serialize sgx sha512 shstk "
     "sm3 sm4 sse-unaligned-mem sse4a tbm tsxldtrk uintr usermsr waitpkg "
     "wbnoinvd widekl xop xsave xsavec xsaveopt xsaves zu"},
};

} // namespace dagsel::X86
