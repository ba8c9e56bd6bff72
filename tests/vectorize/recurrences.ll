; In a reordered loop, the carried value joins a chain of maxima last, and none becomes a branch.
; RUN: %opt -passes=weft-recurrences -S %s | FileCheck %s

; CHECK-LABEL: @chain
; CHECK: %[[ABOVE:.*]] = icmp sgt i32 -90, %open
; CHECK-NEXT: %[[OTHERS:.*]] = select i1 %[[ABOVE]], i32 -90, i32 %open, !unpredictable
; CHECK-NEXT: %[[LONGER:.*]] = icmp sgt i32 %extended, %[[OTHERS]]
; CHECK-NEXT: %[[NEXT:.*]] = select i1 %[[LONGER]], i32 %extended, i32 %[[OTHERS]], !unpredictable
; CHECK-NEXT: store i32 %[[NEXT]]
define void @chain(ptr %first, ptr %end) #0 {
entry:
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %after, %loop ]
  %gap = phi i32 [ 0, %entry ], [ %next, %loop ]
  %open = load i32, ptr %at
  %extended = add i32 %gap, -1
  %best = call i32 @llvm.smax.i32(i32 %extended, i32 %open)
  %next = call i32 @llvm.smax.i32(i32 %best, i32 -90)
  store i32 %next, ptr %at
  %after = getelementptr i32, ptr %at, i64 1
  %done = icmp eq ptr %after, %end
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}

; A minimum and a maximum keep their order.
; CHECK-LABEL: @clamp
; CHECK: %[[BEST:.*]] = select i1 %{{.*}}, i32 %extended, i32 %open
; CHECK: icmp slt i32 %[[BEST]], 90
define void @clamp(ptr %first, ptr %end) #0 {
entry:
  br label %loop
loop:
  %at = phi ptr [ %first, %entry ], [ %after, %loop ]
  %gap = phi i32 [ 0, %entry ], [ %next, %loop ]
  %open = load i32, ptr %at
  %extended = add i32 %gap, -1
  %best = call i32 @llvm.smax.i32(i32 %extended, i32 %open)
  %next = call i32 @llvm.smin.i32(i32 %best, i32 90)
  store i32 %next, ptr %at
  %after = getelementptr i32, ptr %at, i64 1
  %done = icmp eq ptr %after, %end
  br i1 %done, label %exit, label %loop, !llvm.loop !1
exit:
  ret void
}

attributes #0 = { "weft-vectorized" }

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"weft.nest.reordered"}
