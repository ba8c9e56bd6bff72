! The argument of maxval needs no array, unless what it is made from changes in between.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > want
! RUN: %weftfc -O2 -mavx2 %s -o fast && ./fast | diff want -
! RUN: %weftfc -O3 -mavx2 %s -o fast && ./fast | diff want -
! RUN: %weftfc -O3 -mavx2 -S -emit-llvm %s -o - | FileCheck %s
module finders
  implicit none
contains
  ! CHECK-LABEL: define {{.*}}pivot
  ! CHECK-NOT: @malloc
  integer function pivot(x)
    real, intent(in) :: x(:)
    pivot = maxloc(abs(x), dim=1)
  end function

  ! CHECK-LABEL: define {{.*}}residual
  ! CHECK-NOT: @malloc
  real function residual(a, b)
    real, intent(in) :: a(:, :), b(:, :)
    residual = maxval(abs(a(2:, 2:) - b(2:, 2:)))
  end function

  ! CHECK-LABEL: define {{.*}}overwritten
  real function overwritten(x)
    real, intent(inout) :: x(:)
    associate (t => abs(x))
      x = 0
      overwritten = maxval(t)
    end associate
  end function

  real function backwards(x)
    real, intent(in) :: x(:)
    associate (t => abs(x))
      backwards = maxloc(t(size(x):1:-1), dim=1) + 100 * maxval(t(2:))
    end associate
  end function

  ! With no elements, nothing is divided and the mask lets none be read.
  integer function masked(x, n, m, k, divisor, mask)
    integer, intent(in) :: n, m, k, divisor, x(n)
    logical, intent(in) :: mask(m)
    integer, allocatable :: t(:)
    integer :: i
    allocate (t(n))
    do i = 1, n
      t(i) = x(i) + k / divisor
    end do
    masked = 0
    do i = 1, m
      if (mask(i)) masked = max(masked, t(i))
    end do
    deallocate (t)
  end function
end module

program main
  use finders
  implicit none
  real :: a(70, 9), b(70, 9)
  integer :: n, i
  integer, volatile :: none = 0
  do n = none, none + 1
    print *, masked([(i, i = 1, 50)], 50 * n, 50, 3 + none, n + none, [(i < 40 * n, i = 1, 50)])
  end do
  a = reshape([(mod(i * i, 1009) - 500., i = 1, 630)], shape(a))
  b = reshape([(mod(i * 37, 211) * 1., i = 1, 630)], shape(a))
  do n = 0, 70, 7
    print *, pivot(a(:n, 2)), pivot(a(n:1:-2, 3)), pivot(a(1 + n / 2, :)), backwards(a(:n + 0, 4))
    print *, residual(a(:n, :), b(:n, :)), residual(a(:n:3, :n / 8), b(n:1:-3, :n / 8))
    print *, overwritten(b(:n, 1 + mod(n, 9)))
  end do
end program
