/* LibTomMath: the arithmetic of making and using RSA keys. NOLINTFILE */
#include <stdio.h>
#include <tommath.h>

int main(void) {
    mp_int p, q, n, e, d, x;
    char digits[1000];
    mp_init_multi(&p, &q, &n, &e, &d, &x, NULL);
    mp_set(&e, 65537);
    for (int bits = 300; bits < 700; bits += 25) {
        mp_2expt(&p, bits);
        mp_prime_next_prime(&p, 2, 0);
        mp_mul_d(&p, 3, &q);
        mp_prime_next_prime(&q, 2, 0);
        mp_mul(&p, &q, &n);
        mp_decr(&p);
        mp_decr(&q);
        mp_lcm(&p, &q, &x);
        mp_invmod(&e, &x, &d);
        mp_sqrt(&n, &x);
        mp_exptmod(&x, &d, &n, &x);
        mp_to_radix(&x, digits, sizeof digits, NULL, 10);
        puts(digits);
    }
}
