// What becomes of each feature that LLVM knows for this target.
#pragma once

#include "dagsel/Support/AllowList.h"

namespace dagsel::Thumb2 {

inline constexpr AllowListRow AllowedFeatures[] = {
    {Verdict::ActedOn,
     "d32 dsp execute-only fp-armv8 fp-armv8d16 fp-armv8d16sp fp-armv8sp fp64 "
     "fpregs hwdiv long-calls neon read-tp-tpidruro reserve-r9 soft-float "
     "strict-align vfp2 vfp2sp vfp3 vfp3d16 vfp3d16sp vfp3sp vfp4 vfp4d16 "
     "vfp4d16sp vfp4sp no-movt atomics-32"},
    {Verdict::Required,
     "db thumb-mode thumb2 v4t v5t v5te v6 v6k v6m v6t2 v7 v7clrex"},
    // Other ABIs.
    {Verdict::Refused,
     "aapcs-frame-chain big-endian-instructions read-tp-tpidrprw "
     "read-tp-tpidrurw"},
    // Hardening.
    {Verdict::Refused, "harden-sls-blr harden-sls-nocomdat harden-sls-retbr"},
    // These work round what dagsel never does: to emit AES or CMSE code.
    {Verdict::Safe, "fix-cmse-cve-2021-35465 fix-cortex-a57-aes-1742098"},
    // Advice on speed, and the names of processors.
    {Verdict::Safe,
     "a12 a15 a17 a32 a35 a5 a53 a55 a57 a7 a72 a73 a75 a76 a77 a78c a8 a9 "
     "avoid-movs-shop avoid-muls avoid-partial-cpsr branch-align-64 "
     "cheap-predicable-cpsr cortex-a510 cortex-a710 cortex-a78 cortex-a78ae "
     "cortex-x1 cortex-x1c disable-postra-scheduler dont-widen-vmovs "
     "expand-fp-mlx exynos fpao fuse-aes fuse-literals krait kryo loop-align "
     "m3 m55 m7 m85 muxed-units mve1beat mve2beat mve4beat neon-fpmovs neonfp "
     "neoverse-v1 no-branch-predictor no-bti-at-return-twice "
     "no-neg-immediates nonpipelined-vfp prefer-ishst prefer-vmovsr prof-unpr "
     "r4 r5 r52 r52plus r7 ret-addr-stack slow-fp-brcc slow-load-D-subreg "
     "slow-odd-reg slow-vdup32 slow-vgetlni32 slowfpvfmx slowfpvmlx "
     "splat-vfp-neon swift use-mipipeliner use-misched vldn-align "
     "vmlx-forwarding vmlx-hazards wide-stride-vfp xscale zcz"},
    // These allow instructions, or describe a machine, that dagsel makes no use
    // of.
    {Verdict::Safe,
     "32bit 8msecext aclass acquire-release aes armv4 armv4t armv5t armv5te "
     "armv5tej armv6 armv6-m armv6j armv6k armv6kz armv6s-m armv6t2 armv7-a "
     "armv7-m armv7-r armv7e-m armv7k armv7s armv7ve armv8-a armv8-m.base "
     "armv8-m.main armv8-r armv8.1-a armv8.1-m.main armv8.2-a armv8.3-a "
     "armv8.4-a armv8.5-a armv8.6-a armv8.7-a armv8.8-a armv8.9-a armv9-a "
     "armv9.1-a armv9.2-a armv9.3-a armv9.4-a armv9.5-a armv9.6-a armv9.7-a "
     "bf16 cde cdecp0 cdecp1 cdecp2 cdecp3 cdecp4 cdecp5 cdecp6 "
     "cdecp7 clrbhb crc crypto dfb dotprod fp16 fp16fml fpregs16 fpregs64 "
     "fullfp16 hwdiv-arm i8mm iwmmxt iwmmxt2 lob mclass mp mve mve.fp noarm "
     "pacbti perfmon ras rclass sb sha2 trustzone v8 v8.1a v8.1m.main v8.2a "
     "v8.3a v8.4a v8.5a v8.6a v8.7a v8.8a v8.9a v8m v8m.main v9.1a v9.2a "
     "v9.3a v9.4a v9.5a v9.6a v9.7a v9a virtualization"},
};

} // namespace dagsel::Thumb2
