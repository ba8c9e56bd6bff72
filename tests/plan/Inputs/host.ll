; The function that plan_tool.c reads its plans for.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @host() "target-cpu"="x86-64-v3" {
  ret void
}
