// A debugger shows the real value of a converted variable.
// RUN: %weftcc -g -O0 -fprecision-tuning -fverify-intermediate-code %s -o %t
// RUN: gdb -nx -batch -ex 'break pause_here' -ex run -ex up -ex 'print speed' -ex 'print *motor' \
// RUN:     -ex 'print scaled' -ex up -ex 'print motors[1].level' -ex 'print history' %t 2>&1 | FileCheck %s
// RUN: %weftcc -g -O2 -fprecision-tuning -fverify-intermediate-code %s -o %t
// RUN: gdb -nx -batch -ex 'break pause_here' -ex run -ex 'print speed' %t 2>&1 | grep '1 = 25$'
// CHECK: $1 = 25{{$}}
// CHECK: $2 = {id = 7, level = -3.125, untouched = 0.5}
// CHECK: $3 = 156.25{{$}}
// CHECK: $4 = -3.125{{$}}
// CHECK: $5 = {1.5, 12.5}
#define NOTE(text) __attribute__((annotate(text)))

typedef struct {
    int id;
    float level, untouched;
} Motor;

static float speed NOTE("scalar(range(-100, 100) final)");
static volatile float dial = 12.5F, result;
static volatile int pick;

__attribute__((noinline)) static void pause_here(void) {
    result = speed * speed;
}

static void drive(Motor *motor, float x) {
    float scaled = x * x;
    speed = x * 2;
    motor->level = x * -0.25F;
    pause_here();
    result = scaled + motor->level;
}

int main(void) {
    Motor motors[2] NOTE("struct[void, scalar(), void]") = {{0}, {7, 0, 0.5F}};
    float history[2] NOTE("scalar(range(-50, 50))") = {1.5F, dial};
    drive(&motors[1], history[1 - pick]);
}
