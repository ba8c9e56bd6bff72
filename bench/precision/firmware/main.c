/* Closes the loop around a motor that is modelled in integers, and writes each duty cycle. */
#include "control.h"

#ifndef TOP_RPM
#define TOP_RPM 1500
#endif

enum { STEPS = 1000 };

static volatile int top_rpm = TOP_RPM;
static int duties[STEPS];

#if __STDC_HOSTED__
#include <stdio.h>
static void send(const void *bytes, int length) {
    fwrite(bytes, 1, length, stdout);
}
#else
/* QEMU's user mode stands in for a board, so this is Linux's way to write and to exit. */
static void ask_qemu(int arm_call, int riscv_call, long first, const void *second, long third) {
#ifdef __arm__
    register long a __asm("r0") = first, b __asm("r1") = (long)second, c __asm("r2") = third;
    __asm volatile("push {r7}; mov r7, %3; svc 0; pop {r7}"
                   : "+r"(a)
                   : "r"(b), "r"(c), "r"(arm_call)
                   : "memory");
#else
    register long a __asm("a0") = first, b __asm("a1") = (long)second, c __asm("a2") = third;
    register long call __asm("a7") = riscv_call;
    __asm volatile("ecall" : "+r"(a) : "r"(b), "r"(c), "r"(call) : "memory");
#endif
}

static void send(const void *bytes, int length) {
    ask_qemu(4, 64, 1, bytes, length);
}

int main(void);

void reset(void) {
    ask_qemu(1, 93, main(), 0, 0);
}
#endif

int main(void) {
    int counts = 0;
    for (int t = 0; t < STEPS; t++) {
        duties[t] = control_step(t & 256 ? -top_rpm >> 1 : top_rpm, counts >> 4, 3000 + (t & 63));
        counts += (duties[t] + (duties[t] >> 1) - counts) >> 4;
    }
    send(duties, sizeof duties);
    return 0;
}
