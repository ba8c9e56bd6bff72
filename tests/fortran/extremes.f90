! The intrinsics that find extremes keep their rules for NaNs, zeros and empty masks.
! RUN: %fresh_folder
! RUN: %plain_flang %s -o plain && ./plain > want
! RUN: %weftfc -O2 -fweft-lanes=8 -Rpass=weft-vectorize %s -o fast 2>&1 | FileCheck %s
! RUN: ./fast | diff want -
! RUN: %if avx2 %{ %weftfc -O3 -march=x86-64-v3 %s -o fast && ./fast | diff want - %}
module finders
  implicit none
contains
  subroutine find(x, y, values, places)
    real, intent(in) :: x(:), y(:)
    real, intent(out) :: values(4)
    integer, intent(out) :: places(3)
    integer :: i
    ! CHECK-DAG: extremes.f90:[[#@LINE+1]]:{{.*}} vectorized
    values(1) = maxval(x)
    ! CHECK-DAG: extremes.f90:[[#@LINE+1]]:{{.*}} vectorized
    values(2) = maxval(abs(x - y))
    ! CHECK-DAG: extremes.f90:[[#@LINE+1]]:{{.*}} vectorized
    values(3) = minval(x, mask=y > 0)
    values(4) = 1e30
    ! CHECK-DAG: extremes.f90:[[#@LINE+1]]:{{.*}} vectorized
    do i = 1, size(x)
      values(4) = min(values(4), x(i), y(i))
    end do
    places(1) = maxloc(x, dim=1)
    places(2) = minloc(abs(x), dim=1)
    places(3) = minloc(x, dim=1, mask=y > 0)
  end subroutine
end module

program main
  use finders
  use ieee_arithmetic
  implicit none
  real :: x(150), y(150), values(4), kinds(7)
  integer :: places(3), round, n, i, state = 1
  kinds = [ieee_value(0., ieee_quiet_nan), ieee_value(0., ieee_negative_inf), -0., 0., &
           ieee_value(0., ieee_positive_inf), -1., 1.]
  do round = 1, 400
    n = draw(151)
    do i = 1, n
      ! Few kinds at a time, and some of them rare.
      x(i) = kinds(1 + mod(round + merge(draw(1 + mod(round, 4)), 0, draw(1 + mod(round, 11)) == 0), 7))
      y(i) = kinds(merge(1 + draw(7), 6, draw(1 + mod(round, 50)) == 0))
    end do
    call find(x(:n), y(:n), values, places)
    print '(4z9, 3i4)', merge(0, transfer(values, 0, 4) + 1, ieee_is_nan(values)), places
  end do
contains
  integer function draw(limit)
    integer, intent(in) :: limit
    state = int(mod(state * 48271_8, 2147483647_8))
    draw = mod(state / 7, limit)
  end function
end program
