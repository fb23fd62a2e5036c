// What becomes of each feature that LLVM knows for this target.
#pragma once

#include "dagsel/Support/AllowList.h"

namespace dagsel::RISCV {

inline constexpr AllowListRow AllowedFeatures[] = {
    {Verdict::ActedOn, "32bit 64bit a c d f m relax save-restore "
                       "unaligned-scalar-mem zaamo zalrsc "
                       "zba zbb zbs zca zicond zicsr zmmul"},
    {Verdict::ActedOn, "v zve32f zve32x zve64d zve64f zve64x"},
    {Verdict::ActedOn,
     "reserve-x5 reserve-x6 reserve-x7 reserve-x8 reserve-x9 reserve-x10 "
     "reserve-x11 reserve-x12 reserve-x13 reserve-x14 reserve-x15 reserve-x16 "
     "reserve-x17 reserve-x18 reserve-x19 reserve-x20 reserve-x21 reserve-x22 "
     "reserve-x23 reserve-x24 reserve-x25 reserve-x26 reserve-x27 reserve-x28 "
     "reserve-x29 reserve-x30"},
    {Verdict::Required, "i"},
    // No value is ever given the global pointer or the thread pointer.
    {Verdict::Safe, "reserve-x3 reserve-x4"},
    // Other ABIs.
    {Verdict::Refused,
     "e forced-atomics reserve-x1 reserve-x2 reserve-x31 tagged-globals "
     "zdinx zfinx zhinx zhinxmin"},
    // Hardening.
    {Verdict::Refused, "experimental-zicfilp experimental-zicfiss"},
    // Leave to make shorter code, or fewer fences, which dagsel does not take.
    {Verdict::Safe, "exact-asm no-trailing-seq-cst-fence ztso"},
    // Advice on speed, and the names of processors.
    {Verdict::Safe,
     "add-load-fusion addi-load-fusion andes45 auipc-addi-fusion "
     "auipc-load-fusion bfext-fusion conditional-cmv-fusion "
     "disable-latency-sched-heuristic disable-misched-load-clustering "
     "disable-misched-store-clustering disable-postmisched-load-clustering "
     "disable-postmisched-store-clustering dlen-factor-2 "
     "enable-vsetvli-sched-heuristic ld-add-fusion log-vrgather "
     "lui-addi-fusion lui-load-fusion mips-p8700 no-default-unroll "
     "no-sink-splat-operands optimized-nf2-segment-load-store "
     "optimized-nf3-segment-load-store optimized-nf4-segment-load-store "
     "optimized-nf5-segment-load-store optimized-nf6-segment-load-store "
     "optimized-nf7-segment-load-store optimized-nf8-segment-load-store "
     "optimized-zero-stride-load predictable-select-expensive "
     "prefer-vsetvli-over-read-vlenb prefer-w-inst shifted-zextw-fusion "
     "short-forward-branch-ialu short-forward-branch-iload "
     "short-forward-branch-iminmax short-forward-branch-imul "
     "shxadd-load-fusion sifive7 single-element-vec-fp64 use-postra-scheduler "
     "ventana-veyron vl-dependent-latency vxrm-pipeline-flush zexth-fusion "
     "zextw-fusion"},
    // These allow instructions, or describe a machine, that dagsel makes no use
    // of.
    {Verdict::Safe,
     "b experimental experimental-p experimental-rvm23u32 "
     "experimental-smpmpmt experimental-svukte experimental-xrivosvisni "
     "experimental-xrivosvizip experimental-xsfmclic experimental-xsfsclic "
     "experimental-zibi experimental-zvbc32e experimental-zvfbfa "
     "experimental-zvfofp8min experimental-zvkgs experimental-zvqdotq h "
     "permissive-zalrsc q rva20s64 rva20u64 rva22s64 rva22u64 rva23s64 "
     "rva23u64 rvb23s64 rvb23u64 rvi20u32 rvi20u64 sdext sdtrig sha "
     "shcounterenw shgatpa shlcofideleg shtvala shvsatpa shvstvala shvstvecd "
     "smaia smcdeleg smcntrpmf smcsrind smctr smdbltrp smepmp smmpm smnpm "
     "smrnmi smstateen ssaia ssccfg ssccptr sscofpmf sscounterenw sscsrind "
     "ssctr ssdbltrp ssnpm sspm ssqosid ssstateen ssstrict sstc sstvala "
     "sstvecd ssu64xl supm svade svadu svbare svinval svnapot svpbmt svvptc "
     "unaligned-vector-mem xandesbfhcvt xandesperf xandesvbfhcvt xandesvdot "
     "xandesvpackfph xandesvsinth xandesvsintload xcvalu xcvbi xcvbitmanip "
     "xcvelw xcvmac xcvmem xcvsimd xmipscbop xmipscmov xmipsexectl xmipslsp "
     "xqccmp xqci xqcia xqciac xqcibi xqcibm xqcicli xqcicm xqcics xqcicsr "
     "xqciint xqciio xqcilb xqcili xqcilia xqcilo xqcilsm xqcisim xqcisls "
     "xqcisync xsfcease xsfmm128t xsfmm16t xsfmm32a16f xsfmm32a32f xsfmm32a8f "
     "xsfmm32a8i xsfmm32t xsfmm64a64f xsfmm64t xsfmmbase xsfvcp xsfvfbfexp16e "
     "xsfvfexp16e xsfvfexp32e xsfvfexpa xsfvfexpa64e xsfvfnrclipxfqf "
     "xsfvfwmaccqqq xsfvqmaccdod xsfvqmaccqoq xsifivecdiscarddlone "
     "xsifivecflushdlone xsmtvdot xtheadba xtheadbb xtheadbs xtheadcmo "
     "xtheadcondmov xtheadfmemidx xtheadmac xtheadmemidx xtheadmempair "
     "xtheadsync xtheadvdot xventanacondops xwchc za128rs za64rs zabha zacas "
     "zalasr zama16b zawrs zbc zbkb zbkc zbkx zcb zcd zce zcf zclsd zcmop "
     "zcmp zcmt zfa zfbfmin zfh zfhmin zic64b zicbom zicbop zicboz ziccamoa "
     "ziccamoc ziccif zicclsm ziccrse zicntr zifencei zihintntl "
     "zihintpause zihpm zilsd zilsd-4byte-align zimop zk zkn zknd zkne zknh "
     "zkr zks zksed zksh zkt zvbb zvbc "
     "zvfbfmin zvfbfwma zvfh zvfhmin zvkb zvkg zvkn zvknc zvkned zvkng zvknha "
     "zvknhb zvks zvksc zvksed zvksg zvksh zvkt zvl1024b zvl128b zvl16384b "
     "zvl2048b zvl256b zvl32768b zvl32b zvl4096b zvl512b zvl64b zvl65536b "
     "zvl8192b"},
};

} // namespace dagsel::RISCV
