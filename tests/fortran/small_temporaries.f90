! Small temporaries are on the stack. Large ones, and memory that outlives the call, are not.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc -O2 %s -o tuned && ./tuned | diff - expected
! RUN: %release_bin/weftfc -O2 -S -emit-llvm %s -o - | FileCheck %s
module arrays
  implicit none
  real, allocatable :: kept(:)
contains
  ! CHECK-LABEL: define {{.*}}distance
  ! CHECK-NOT: @malloc
  ! CHECK: ret float
  real function distance(x, y)
    real :: x(3), y(3)
    distance = norm2(x - y)
  end function

  ! CHECK-LABEL: define {{.*}}reverse
  ! CHECK: alloca [256 x i8]
  ! CHECK: @malloc
  subroutine reverse(x, n)
    integer :: n
    real :: x(n)
    x = x(n:1:-1) + x * 2
  end subroutine

  subroutine sometimes_keep(n)
    integer :: n
    real, allocatable :: own(:)
    allocate(own(4))
    own = n
    if (n == 64) call move_alloc(own, kept)
  end subroutine
end module

program main
  use arrays
  implicit none
  real :: x(70)
  integer :: n
  do n = 0, 70
    x = 1
    x(1:3) = n
    call reverse(x, n)
    call sometimes_keep(n)
    print *, sum(x), distance(x, x(2:))
  end do
  print *, kept
  deallocate(kept)
end program
