! Arrays of any size stay on the heap in a procedure that a call may come back to.
! RUN: %weftfc -O2 -S -emit-llvm %s -o - | FileCheck %s
! CHECK: define {{.*}}walk
! CHECK-NOT: alloca [256 x i8]
! CHECK: ret void
recursive subroutine walk(depth, n, x, s)
  integer :: depth, n
  real :: x(n), s
  real, allocatable :: a(:), b(:), c(:), d(:)
  if (depth == 0) return
  allocate (a(n), b(n), c(n), d(n))
  a = x + 1; b = x + 2; c = x + 3; d = x + 4
  call go_on(depth - 1, n, x, s)
  s = s + dot_product(a, b) - dot_product(c, d)
end

! Those of a constant size get 256 bytes together.
! CHECK: define {{.*}}rotate
! CHECK: alloca [256 x i8]
! CHECK-NOT: alloca [256 x i8]
! CHECK: ret void
recursive subroutine rotate(depth, u, v, w)
  integer :: depth
  real(8) :: u(32), v(32), w(32)
  if (depth > 0) call turn(depth - 1, v + 1, w + 1, u + 1)
end
