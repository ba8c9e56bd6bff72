; An absolute value moves past a shuffle only if all of that's lanes come from it.
; RUN: %opt -passes=weft-cheapen -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @splat(
; CHECK: call <4 x float> @llvm.fabs.v4f32
define <4 x float> @splat(ptr %p) #0 {
  %x = load float, ptr %p
  %size = call float @llvm.fabs.f32(float %x)
  %one = insertelement <4 x float> poison, float %size, i64 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  ret <4 x float> %all
}

; CHECK-LABEL: @mix(
; CHECK-NOT: call <4 x float>
; CHECK: ret
define <4 x float> @mix(ptr %p, <4 x float> %others) #0 {
  %x = load float, ptr %p
  %size = call float @llvm.fabs.f32(float %x)
  %one = insertelement <4 x float> poison, float %size, i64 0
  %all = shufflevector <4 x float> %one, <4 x float> %others, <4 x i32> <i32 0, i32 4, i32 0, i32 5>
  ret <4 x float> %all
}

attributes #0 = { "weft-vectorized" "target-features"="+sse2" }
