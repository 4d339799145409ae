/* base/number_print.c: numbers to text. A double is m 2^e with an integer m, so its leading digits are the integer part
 * of m 2^e 10^k for a suitable k. That is computed exactly and rounded half to even, which is what printf does. What is
 * rare in results (subnormal, beyond 2^112, not finite, more than 17 digits) is left to the C library. */
#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/format.h"
#include "base/number.h"

__extension__ typedef unsigned __int128 uint128;

enum { MOST_DIGITS = 17, LARGEST_FIVE = 27, LIMBS = 16 }; /* 5^27 fills a limb; m 5^324 needs 13 of them */

static const uint64_t powers_of_five[LARGEST_FIVE + 1] = {1,
                                                          5,
                                                          25,
                                                          125,
                                                          625,
                                                          3125,
                                                          15625,
                                                          78125,
                                                          390625,
                                                          1953125,
                                                          9765625,
                                                          48828125,
                                                          244140625,
                                                          1220703125,
                                                          6103515625,
                                                          30517578125,
                                                          152587890625,
                                                          762939453125,
                                                          3814697265625,
                                                          19073486328125,
                                                          95367431640625,
                                                          476837158203125,
                                                          2384185791015625,
                                                          11920928955078125,
                                                          59604644775390625,
                                                          298023223876953125,
                                                          1490116119384765625,
                                                          7450580596923828125};

/* The integer part of a number, and whether it has a fraction too. */
typedef struct {
    uint64_t whole;
    bool inexact;
} truncated;

/* d.ddd times 10^exponent */
typedef struct {
    char digits[MOST_DIGITS];
    int exponent;
} decimal;

/* m 2^e 10^k for k >= 0, as m 5^k shifted by e + k bits. The result must fit in 64 bits. */
static truncated scale_up(uint64_t m, int e, int k)
{
    if (k <= LARGEST_FIVE && e + k < 0) { /* the usual case needs one product */
        const uint128 product = (uint128)m * powers_of_five[k];
        return (truncated){(uint64_t)(product >> -(e + k)), product << (128 + e + k) != 0};
    }
    uint64_t limbs[LIMBS] = {m};
    int count = 1;
    for (int left = k; left > 0; left -= LARGEST_FIVE) {
        const uint64_t factor = powers_of_five[left < LARGEST_FIVE ? left : LARGEST_FIVE];
        uint128 carry = 0;
        for (int i = 0; i < count; i++) {
            carry += (uint128)limbs[i] * factor;
            limbs[i] = (uint64_t)carry;
            carry >>= 64;
        }
        limbs[count++] = (uint64_t)carry;
    }
    if (e + k >= 0) return (truncated){limbs[0] << (e + k), false};
    const int limb = -(e + k) / 64, bit = -(e + k) % 64;
    uint64_t dropped = limbs[limb] & (((uint64_t)1 << bit) - 1);
    for (int i = 0; i < limb; i++)
        dropped |= limbs[i];
    return (truncated){(uint64_t)(((uint128)limbs[limb + 1] << 64 | limbs[limb]) >> bit), dropped != 0};
}

/* m 2^e / 10^k for k > 0. The quotient is at least 1 and m 2^e fits in 128 bits, so the divisor does too. */
static truncated scale_down(uint64_t m, int e, int k)
{
    const uint128 dividend = (uint128)m << (e > 0 ? e : 0);
    uint128 divisor = (uint128)1 << (e < 0 ? -e : 0);
    for (int i = 0; i < k; i++)
        divisor *= 10;
    return (truncated){(uint64_t)(dividend / divisor), dividend % divisor != 0};
}

#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
static const char pairs[] =
    TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");

static void write_four(char *out, uint32_t number)
{
    memcpy(out, pairs + 2 * (number / 100), 2);
    memcpy(out + 2, pairs + 2 * (number % 100), 2);
}

/* All MOST_DIGITS digits. The groups of four do not wait for each other. */
static void write_digits(char *out, uint64_t number)
{
    const uint32_t high = (uint32_t)(number / 100000000), low = (uint32_t)(number % 100000000);
    out[0] = (char)('0' + high / 100000000);
    write_four(out + 1, high / 10000 % 10000);
    write_four(out + 5, high % 10000);
    write_four(out + 9, low / 10000);
    write_four(out + 13, low % 10000);
}

/* The size of `value` to `count` significant digits; false for what is left to the C library. */
static bool round_to_decimal(double value, int count, decimal *out)
{
    if (count < 1 || count > MOST_DIGITS) return false;
    if (value == 0) {
        memset(out->digits, '0', sizeof out->digits);
        out->exponent = 0;
        return true;
    }
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    const int binary_exponent = (int)(bits >> 52 & 0x7FF) - 1023;
    if (binary_exponent < -1022 || binary_exponent > 111) return false;
    const uint64_t hidden_bit = (uint64_t)1 << 52, m = hidden_bit | (bits & (hidden_bit - 1));
    const uint64_t limit = powers_of_five[count] << count; /* 10^count */

    /* floor(binary_exponent log10(2)) is the decimal exponent or one less. Twice the number is scaled, so that its last
     * bit says whether the fraction reaches one half. */
    int exponent = (binary_exponent * 78913 + 400 * (1 << 18)) / (1 << 18) - 400;
    const int k = count - 1 - exponent, e = binary_exponent - 52 + 1;
    truncated twice = k >= 0 ? scale_up(m, e, k) : scale_down(m, e, -k);
    if (twice.whole >= 2 * limit) {
        twice = (truncated){twice.whole / 10, twice.inexact || twice.whole % 10};
        exponent++;
    }
    uint64_t rounded = twice.whole / 2;
    rounded += twice.whole & (rounded | twice.inexact) & 1;
    if (rounded == limit) {
        rounded /= 10;
        exponent++;
    }
    write_digits(out->digits, rounded * (powers_of_five[MOST_DIGITS - count] << (MOST_DIGITS - count)));
    out->exponent = exponent;
    return true;
}

/* `count` digits, with a point after the first `whole` of them if any follow. */
static char *put_digits(char *at, const char *digits, int whole, int count)
{
    memcpy(at + 1, digits, MOST_DIGITS); /* a copy of known length needs no call; the text has room for it */
    for (int i = 0; i < whole; i++)
        at[i] = digits[i];
    at[whole] = '.';
    return count <= whole ? at + whole : at + count + 1;
}

static char *put_exponent(char *at, char letter, int exponent)
{
    const int size = exponent < 0 ? -exponent : exponent;
    *at++ = letter;
    *at++ = exponent < 0 ? '-' : '+';
    if (size >= 100) *at++ = (char)('0' + size / 100);
    memcpy(at, pairs + 2 * (size % 100), 2);
    return at + 2;
}

static size_t print_slowly(char *out, double value, int precision, bool scientific)
{
    format_into(out, NUMBER_TEXT_SIZE, scientific ? "%.*E" : "%.*g", precision, value);
    return strlen(out);
}

size_t number_print_general(char *out, double value, int digits)
{
    decimal number;
    if (!round_to_decimal(value, digits, &number)) return print_slowly(out, value, digits, false);
    int count = value == 0 ? 1 : digits;
    while (count > 1 && number.digits[count - 1] == '0')
        count--;
    char *at = out;
    if (signbit(value)) *at++ = '-';
    if (number.exponent < -4 || number.exponent >= digits) {
        at = put_exponent(put_digits(at, number.digits, 1, count), 'e', number.exponent);
    } else if (number.exponent >= 0) {
        at = put_digits(at, number.digits, number.exponent + 1, count);
    } else {
        memcpy(at, "0.000", sizeof "0.000");
        at += 1 - number.exponent;
        memcpy(at, number.digits, MOST_DIGITS);
        at += count;
    }
    *at = '\0';
    return (size_t)(at - out);
}

size_t number_print_scientific(char *out, double value, int decimals)
{
    decimal number;
    if (!round_to_decimal(value, decimals + 1, &number)) return print_slowly(out, value, decimals, true);
    char *at = out;
    if (signbit(value)) *at++ = '-';
    at = put_exponent(put_digits(at, number.digits, 1, decimals + 1), 'E', number.exponent);
    *at = '\0';
    return (size_t)(at - out);
}

number_text number_rounded(double value, int digits)
{
    number_text result = {{0}};
    number_print_general(result.text, value, digits);
    return result;
}

/* Any decimal of up to 15 digits survives a normal double, so a shorter form shows as zeros, which %g drops. */
number_text number_exact(double value)
{
    for (int digits = isnormal(value) ? 15 : 1; digits < MOST_DIGITS; digits++) {
        const number_text candidate = number_rounded(value, digits);
        double back = 0;
        if (number_parse(candidate.text, &back) && back == value) return candidate;
    }
    return number_rounded(value, MOST_DIGITS);
}
