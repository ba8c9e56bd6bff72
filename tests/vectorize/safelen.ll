; Another front end can vouch for a loop with llvm.loop.vectorize.safelen alone.
; RUN: %opt -passes=weft-vectorize -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @feedback
; CHECK-NOT: weft.safe
; CHECK: fadd <4 x float>
; CHECK-NOT: <8 x float>
; CHECK-LABEL: @unvouched
; CHECK-NOT: x float>
define void @feedback(ptr %line, ptr %delay, i64 %n) "target-features"="+avx2" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %delay.at = getelementptr i64, ptr %delay, i64 %i
  %back = load i64, ptr %delay.at
  %from = sub i64 %i, %back
  %old.at = getelementptr float, ptr %line, i64 %from
  %old = load float, ptr %old.at
  %new = fadd float %old, 1.0
  %new.at = getelementptr float, ptr %line, i64 %i
  store float %new, ptr %new.at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

define void @unvouched(ptr %line, ptr %delay, i64 %n) "target-features"="+avx2" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %delay.at = getelementptr i64, ptr %delay, i64 %i
  %back = load i64, ptr %delay.at
  %old.at = getelementptr float, ptr %line, i64 %back
  %old = load float, ptr %old.at
  %new.at = getelementptr float, ptr %line, i64 %i
  store float %old, ptr %new.at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.safelen", i32 6}
