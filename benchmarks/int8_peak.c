// Prints how many billion int8 multiply-adds a second one core can do in registers: the most that any model could get.
// Built with -march=native it uses VNNI where there is any, and with -mavx2 the three instructions that stand in for it.
#include <immintrin.h>
#include <stdio.h>
#include <time.h>

enum { SUMS = 12, ROUNDS = 10000000, TRIES = 10 };

#if defined(__AVX512VNNI__)
typedef __m512i Lanes;
#define MULTIPLY_ADD(sum, a, b) _mm512_dpbusd_epi32(sum, a, b)
#elif defined(__AVXVNNI__)
typedef __m256i Lanes;
#define MULTIPLY_ADD(sum, a, b) _mm256_dpbusd_avx_epi32(sum, a, b)
#else
typedef __m256i Lanes;
#define MULTIPLY_ADD(sum, a, b) _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1)))
#endif

int main(void) {
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        Lanes sums[SUMS] = {0}, a = {1}, b = {2};
        clock_t start = clock();
        for (long round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
            for (int i = 0; i < SUMS; i++) {
                __asm__ volatile("" : "+v"(a));  // so that the compiler cannot reuse a product
                sums[i] = MULTIPLY_ADD(sums[i], a, b);
                __asm__ volatile("" : "+v"(sums[i]));
            }
        }
        double rate = 1e-9 * ROUNDS * SUMS * sizeof(Lanes) * CLOCKS_PER_SEC / (clock() - start);
        best = rate > best ? rate : best;
    }
    printf("%.1f\n", best);
}
