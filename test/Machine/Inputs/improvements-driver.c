#include <limits.h>
#include <math.h>
#include <stdio.h>

int add_to_lea(int, int), zero_before_compare(int, int, int);
int clear_before_set(int, int), sign_of_difference(int, int, int);
int positive_difference(int, int, int), one_compare(int, int, int, int);
int select_on_overflow(int, int), release(int *, int, int);
int release_and_return(int *), test_one_byte(int *, int, int);
int test_two_bytes(int *, int, int), branch_if_equal(double, double);
int late_increment(const char *, const char *), sink_into_branch(int, int);
int shared_tail(int, int *), cold_path_last(int), times_31(int);
double select_by_mask(double, double, double);
__int128 add_with_carry(__int128);

int note(int A, int B) { return A + B; }

#define EXPECT(Condition)                                                      \
  if (!(Condition))                                                            \
  return puts(#Condition), 1

int main(void) {
  int Count = 2, Word = 0x10000;
  const char *Bytes = "\1\2\3";
  EXPECT(add_to_lea(3, -5) == -2);
  EXPECT(add_with_carry(ULONG_MAX) == (__int128)1 << 64);
  EXPECT(zero_before_compare(1, 2, 7) == 7 && zero_before_compare(2, 1, 7) == 0);
  EXPECT(clear_before_set(1, 2) == 1 && clear_before_set(2, 2) == 0);
  EXPECT(sign_of_difference(INT_MAX, -1, 7) == 7);
  EXPECT(sign_of_difference(INT_MIN, 1, 7) == INT_MAX);
  EXPECT(positive_difference(INT_MAX, -1, 7) == INT_MIN);
  EXPECT(positive_difference(INT_MIN, 1, 7) == 7);
  EXPECT(one_compare(2, 3, 5, 7) == 35 && one_compare(3, 2, 5, 7) == 21);
  EXPECT(select_on_overflow(INT_MAX, 2) == 2 && select_on_overflow(1, 2) == 3);
  EXPECT(release(&Count, 5, 6) == 6 && release(&Count, 5, 6) == 5);
  EXPECT(release_and_return(&Count) == -1 && Count == -1);
  EXPECT(test_one_byte(&Word, 5, 6) == 5 && test_one_byte(&Count, 5, 6) == 6);
  EXPECT(test_two_bytes(&Word, 5, 6) == 6);
  EXPECT(branch_if_equal(1, 1) == 3 && branch_if_equal(1, 2) == 0);
  EXPECT(branch_if_equal(NAN, NAN) == 0);
  EXPECT(late_increment(Bytes, Bytes + 3) == 6);
  EXPECT(sink_into_branch(2, 1) == 2003 && sink_into_branch(2, 0) == 0);
  EXPECT(shared_tail(1, &Word) == 15015 && Word == 1);
  EXPECT(shared_tail(10, &Word) == 15015 && Word == 2);
  EXPECT(cold_path_last(4) == 8 && cold_path_last(40) == 40);
  EXPECT(times_31(-3) == -93);
  EXPECT(select_by_mask(1, 2, 3) == 3 && select_by_mask(2, 2, 3) == 2);
  EXPECT(select_by_mask(1, NAN, 3) == 3);
  return 0;
}
