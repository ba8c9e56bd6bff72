; safelen survives inlining and peeling, and goes when unrolling would make it untrue.
; RUN: %opt -passes='inline,function(loop(loop-unroll-full))' -unroll-force-peel-count=1 -S %s | FileCheck %s --check-prefix=KEPT
; RUN: %opt -passes=loop-unroll -unroll-count=2 -unroll-runtime -S %s | FileCheck %s --check-prefix=GONE
; KEPT: define void @caller
; KEPT: br {{.*}} !llvm.loop [[LOOP:![0-9]+]]
; KEPT-DAG: [[SAFELEN:![0-9]+]] = !{!"llvm.loop.vectorize.safelen", i32 6}
; KEPT-DAG: [[LOOP]] = distinct !{[[LOOP]], [[SAFELEN]]
; GONE: llvm.loop.unroll.disable
; RUN: %opt -passes=loop-unroll -unroll-count=2 -unroll-runtime -S %s | not grep vectorize.safelen

define internal void @delay(ptr %to, ptr %from, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr i32, ptr %from, i64 %i
  %target = getelementptr i32, ptr %to, i64 %i
  %value = load i32, ptr %source
  store i32 %value, ptr %target
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

define void @caller(ptr %to, ptr %from, i64 %n) {
  call void @delay(ptr %to, ptr %from, i64 %n)
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.safelen", i32 6}

; It needs no other metadata, and bounds the lanes with no run-time check.
; RUN: %opt -mtriple=x86_64-linux-gnu -mattr=+avx2 -passes=weft-vectorize -S %s | FileCheck %s --check-prefix=USED
; USED-NOT: ptrtoint
; USED: load <{{2|4}} x i32>
; USED-NOT: <8 x i32>
