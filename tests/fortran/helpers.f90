! A helper's arguments do not overlap within one call. From one call to the next they may.
! RUN: %fresh_folder
! RUN: %plain_flang %s -o plain && ./plain > want
! RUN: %weftfc -O2 -ffp-contract=off -Rpass=weft %s -o fast 2>&1 | FileCheck %s
! RUN: ./fast | diff want -
module steps
  implicit none
contains
  subroutine advance(from, to, weights)
    real :: from, to, weights(:), y
    integer :: k
    y = from
    do k = 1, 24
      y = y * from / (1 + y * y) + weights(mod(k, 3) + 1) / k
    end do
    y = y / (2 + y * y) + from / (3 + y) + (y - from) / (4 + y * from) + y / (5 + from * from)
    y = y / (6 + y * y) + from / (7 + y) + (y - from) / (8 + y * from) + y / (9 + from * from)
    y = y / (3 + y * y) + from / (4 + y) + (y - from) / (5 + y * from) + y / (6 + from * from)
    to = y
  end subroutine
  ! CHECK: advance' inlined into '{{.*}}apart'
  subroutine apart(n, a, b, weights)
    integer :: n, i
    real :: a(n), b(n), weights(3), term
    do i = 1, n
      call advance(a(i), term, weights)
      b(i) = b(i) + term
    end do
  end subroutine
  subroutine shifted(n, gap, a, weights)
    integer :: n, gap, i
    real :: a(n), weights(3)
    do i = 1, n - gap
      call advance(a(i), a(i + gap), weights)
    end do
  end subroutine
end module
! CHECK: helpers.f90:25:{{.*}} vectorized
program main
  use steps
  real :: a(99), b(99), weights(3) = [1.5, 2.0, 0.25]
  integer, volatile :: n = 99, gap
  integer :: i
  a = [(i / 7.0, i = 1, 99)]
  b = 1
  call apart(n, a, b, weights)
  do i = 1, 40, 13
    gap = i
    call shifted(n, gap, a, weights)
    print '(8z9)', a
  end do
  print '(8z9)', b
end program
