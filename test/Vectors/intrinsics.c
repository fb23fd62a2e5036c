// Each intrinsic that stays one in clang's IR must do what it does when clang
// compiles the whole program.
//
// RUN: clang -O1 -msse4.1 %s -o %t.expected
// RUN: %t.expected > %t.want
// RUN: clang -O1 -msse4.1 -fPIE -emit-llvm -c %s -o %t.bc
// RUN: %run %t.bc | diff - %t.want
//
// With AVX they have another encoding, and there are more of them.
//
// DEFINE: %{more} = -O1 -march=x86-64-v3 -maes -mpclmul -madx
// RUN: clang %{more} %s -o %t.expected
// RUN: %t.expected > %t.want
// RUN: clang %{more} -fPIE -emit-llvm -c %s -o %t.bc
// RUN: %run %t.bc | diff - %t.want
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { NumInputs = 8 };

typedef union {
  __m128i I;
  __m128 S;
  __m128d D;
  uint64_t Words[2];
} Vector;

// Not constant, so that nothing is folded.
Vector Inputs[NumInputs] = {
    {.Words = {0, 0}},
    {.Words = {3, 0x7fff8000ff7f8001}},
    {.Words = {0x41, 0x0123456789abcdef}},
    {.Words = {0x8000800080008000, 0x00ff0100fffe7ffe}},
    {.S = {2.5F, -3.5F, 1e10F, 0.75F}},
    {.S = {-1e20F, 2.5F, -0.0F, 7}},
    {.D = {-2.5, 1e300}},
    {.D = {5e9, 0.1}},
};

__attribute__((noinline)) static uint64_t mix(uint64_t Hash, const void *Result,
                                              size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    Hash = (Hash + ((const uint8_t *)Result)[I]) * 0x100000001b3U;
  return Hash;
}

#define TEST(Member, Expression)                                               \
  do {                                                                         \
    uint64_t Hash = 0;                                                         \
    for (int N = 0; N != NumInputs * NumInputs; ++N) {                         \
      __auto_type A = Inputs[N / NumInputs].Member;                            \
      __auto_type B = Inputs[N % NumInputs].Member;                            \
      __auto_type Result = Expression;                                         \
      Hash = mix(Hash, &Result, sizeof Result);                                \
    }                                                                          \
    printf("%s %llx\n", #Expression, (unsigned long long)Hash);                \
  } while (0)
#define INTEGERS(Name) TEST(I, _mm_##Name(A, B))
#define FLOATS(Name, ...)                                                      \
  TEST(S, _mm_##Name##s(__VA_ARGS__));                                         \
  TEST(D, _mm_##Name##d(__VA_ARGS__))
#define SANE(V) ((__typeof__(V))((__typeof__((V) == (V)))(V) & ((V) == (V))))
#define SHIFT(Name, Lane)                                                      \
  INTEGERS(Name##_##Lane);                                                     \
  TEST(I, _mm_##Name##i_##Lane(A, N + 1));                                     \
  TEST(I, _mm_##Name##i_##Lane(A, 5) ^ _mm_##Name##i_##Lane(B, 64))

// clang-format off
static void integers(void) {
  INTEGERS(avg_epu8); INTEGERS(avg_epu16); INTEGERS(madd_epi16); INTEGERS(sad_epu8);
  INTEGERS(mulhi_epi16); INTEGERS(mulhi_epu16); INTEGERS(mul_epu32); INTEGERS(mul_epi32);
  INTEGERS(packs_epi16); INTEGERS(packs_epi32); INTEGERS(packus_epi16); INTEGERS(packus_epi32);
  INTEGERS(hadd_epi16); INTEGERS(hadd_epi32); INTEGERS(hadds_epi16);
  INTEGERS(hsub_epi16); INTEGERS(hsub_epi32); INTEGERS(hsubs_epi16);
  INTEGERS(maddubs_epi16); INTEGERS(mulhrs_epi16); INTEGERS(shuffle_epi8);
  INTEGERS(sign_epi8); INTEGERS(sign_epi16); INTEGERS(sign_epi32);
  INTEGERS(testz_si128); INTEGERS(testc_si128); INTEGERS(testnzc_si128);
  SHIFT(sll, epi16); SHIFT(sll, epi32); SHIFT(sll, epi64); SHIFT(sra, epi16);
  SHIFT(srl, epi16); SHIFT(srl, epi32); SHIFT(srl, epi64); SHIFT(sra, epi32);
  TEST(I, _mm_movemask_epi8(A));
  TEST(I, _mm_minpos_epu16(A));
  TEST(I, _mm_mpsadbw_epu8(A, B, 5));
  TEST(I, _mm_blendv_epi8(A, B, A + B));
  TEST(I, _mm_lddqu_si128((const __m128i *)((const char *)Inputs + N)));
  TEST(I, (_mm_maskmoveu_si128(A, A + B, (char *)&B), B));
}

static void floats(void) {
  FLOATS(min_p, A, B); FLOATS(min_s, A, B); FLOATS(max_p, A, B); FLOATS(max_s, A, B);
  FLOATS(cmplt_s, A, B); FLOATS(cmpnle_s, A, B); FLOATS(cmpunord_s, A, B); FLOATS(cmpge_p, A, B);
  FLOATS(comieq_s, A, B); FLOATS(comilt_s, A, B); FLOATS(comile_s, A, B);
  FLOATS(ucomigt_s, A, B); FLOATS(ucomige_s, A, B); FLOATS(ucomineq_s, A, B);
  FLOATS(movemask_p, A); FLOATS(blendv_p, A, B, -A);
  FLOATS(floor_p, A); FLOATS(ceil_s, A, B);
  // Which of two NaNs a sum gives is not specified.
  FLOATS(hadd_p, SANE(A), SANE(B)); FLOATS(hsub_p, SANE(A), SANE(B));
  FLOATS(addsub_p, SANE(A), SANE(B)); FLOATS(dp_p, SANE(A), SANE(B), 0x31);
  TEST(S, _mm_rcp_ps(A)); TEST(S, _mm_rcp_ss(A)); TEST(S, _mm_rsqrt_ps(A)); TEST(S, _mm_rsqrt_ss(A));
  TEST(S, _mm_cvtss_si32(A)); TEST(S, _mm_cvtss_si64(A)); TEST(S, _mm_cvtps_epi32(A));
  TEST(S, _mm_cvttss_si32(A)); TEST(S, _mm_cvttss_si64(A)); TEST(S, _mm_cvttps_epi32(A));
  TEST(D, _mm_cvtsd_si32(A)); TEST(D, _mm_cvtsd_si64(A)); TEST(D, _mm_cvtpd_epi32(A));
  TEST(D, _mm_cvttsd_si32(A)); TEST(D, _mm_cvttsd_si64(A)); TEST(D, _mm_cvttpd_epi32(A));
  TEST(D, _mm_cvtpd_ps(A)); TEST(D, _mm_cvtsd_ss((__m128)A, B));
  TEST(S, _mm_insert_ps(A, B, 0x98));
}

#ifdef __AVX2__
#define AB _mm256_set_m128i((__m128i)A, (__m128i)B)
#define BA _mm256_set_m128i((__m128i)B, (__m128i)A)
#define LONG(Name) TEST(I, _mm256_##Name(AB, BA))
#define LONG_FLOATS(Name, ...)                                                 \
  TEST(I, _mm256_##Name##_ps(SANE((__m256)AB), SANE((__m256)BA), ##__VA_ARGS__)); \
  TEST(I, _mm256_##Name##_pd(SANE((__m256d)AB), SANE((__m256d)BA), ##__VA_ARGS__))

static void longVectors(void) {
  LONG(avg_epu8); LONG(madd_epi16); LONG(sad_epu8); LONG(mul_epi32); LONG(packs_epi32);
  LONG(hadd_epi16); LONG(shuffle_epi8); LONG(sllv_epi32); LONG(srav_epi32); LONG(srlv_epi64);
  LONG(permutevar8x32_epi32); LONG(testc_si256);
  LONG_FLOATS(min); LONG_FLOATS(hsub); LONG_FLOATS(testz); LONG_FLOATS(cmp, _CMP_NGE_UQ);
  TEST(I, _mm256_srai_epi16(AB, N));
  TEST(I, _mm256_movemask_epi8(AB));
  TEST(I, _mm256_permutevar_pd((__m256d)AB, BA));
  TEST(I, _mm256_fmaddsub_ps(_mm256_cvtepi32_ps(AB), _mm256_set1_ps(0.1F), _mm256_cvtepi32_ps(BA)));
  TEST(I, _mm256_fnmsub_pd(_mm256_cvtepi32_pd(A), _mm256_set1_pd(0.1), _mm256_cvtepi32_pd(B)));
  TEST(I, _mm256_cvtps_ph(_mm256_cvtph_ps(A) * 3, 1));
  TEST(I, _mm256_maskload_epi32((const int *)Inputs + N % 16, AB));
  TEST(I, (_mm_maskstore_pd((double *)&B, A, (__m128d)(A + B)), B));
  TEST(I, _mm256_mask_i32gather_epi32(AB, (const int *)Inputs, AB & _mm256_set1_epi32(15), BA, 4));
  TEST(I, _mm256_i64gather_pd((const double *)Inputs, AB & 31, 2));
}

static void others(void) {
  INTEGERS(aesenc_si128); INTEGERS(aesdeclast_si128);
  TEST(I, _mm_aesimc_si128(_mm_aeskeygenassist_si128(A, 3)));
  TEST(I, _mm_clmulepi64_si128(A, B, 0x10));
  TEST(I, _mm_cmpistri(A, B, 12) + 32 * _mm_cmpistrz(A, B, 12));
  TEST(I, _mm_cmpestrm(A, N % 16, B, 9, 0x44));
  TEST(I, _mm_crc32_u8(_mm_crc32_u16(_mm_crc32_u64(A[0], B[1]), A[1]), B[0]));
  TEST(I, _pdep_u64(A[1], B[1]) + _pext_u32(A[0], B[1]));
  TEST(I, _bzhi_u64(A[1], N) + _bextr_u64(B[1], N, 9));
  unsigned long long Low, High;
  TEST(I, _addcarry_u64(_addcarry_u64(N, A[0], B[0], &Low), A[1], B[1], &High) + (Low ^ High));
  TEST(I, _subborrow_u64(_subborrow_u64(0, A[0], B[0], &Low), A[1], B[1], &High) + (Low ^ High));
}
#endif
// clang-format on

int main(void) {
  integers();
  floats();
#ifdef __AVX2__
  longVectors();
  others();
#endif
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  _mm_lfence();
  _mm_sfence();
  _mm_mfence();
  _mm_pause();
  _mm_clflush(Inputs);
  printf("%d %d\n", _MM_GET_ROUNDING_MODE() == _MM_ROUND_UP,
         _mm_cvtss_si32(Inputs[4].S));
}
