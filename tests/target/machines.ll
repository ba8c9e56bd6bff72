; The instruction set is that of -march=, and the core that of -mtune=.
; DEFINE: %{describe} = %plan_tool -passes=plan-machine %t.ll < /dev/null

; RUN: sed 's/ATTRIBUTES$/"target-cpu"="x86-64"/' %s > %t.ll
; RUN: %{describe} | grep -x '16 x 128 bits, 0 masks, compress 0, fma 0, masks bytes 0, issue 4.5 and 3.5, L2 256'

; RUN: sed 's/ATTRIBUTES$/"target-cpu"="x86-64-v3" "tune-cpu"="haswell"/' %s > %t.ll
; RUN: %{describe} | grep -x '16 x 256 bits, 0 masks, compress 0, fma 1, masks bytes 0, issue 3 and 2.625, L2 256'

; RUN: sed 's/ATTRIBUTES$/"target-cpu"="znver4"/' %s > %t.ll
; RUN: %{describe} | grep -x '32 x 512 bits, 7 masks, compress 1, fma 1, masks bytes 1, issue 4.5 and 3.5, L2 1024'

; RUN: sed 's/ATTRIBUTES$/"target-cpu"="neoverse-n1"/' %s > %t.ll
; RUN: %{describe} -mtriple=aarch64-linux-gnu | grep -x '32 x 128 bits, 0 masks, compress 0, fma 1, masks bytes 0, issue 3 and 1.75, L2 256'

target triple = "x86_64-unknown-linux-gnu"

define void @host() ATTRIBUTES
{
  ret void
}
