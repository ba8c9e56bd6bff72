! findloc is a vectorized search where it is plain, and the runtime's in every other case.
! RUN: %fresh_folder
! RUN: %plain_flang %s -o plain && ./plain > want
! RUN: %weftfc -O2 -Rpass=weft-vectorize %s -o fast 2> remarks && ./fast | diff want -
! RUN: FileCheck %s < remarks
module finders
  implicit none
contains
  integer function first(a, n, wanted)
    integer :: n, a(n), wanted
    ! CHECK-DAG: findloc.f90:[[@LINE+1]]:{{.*}}vectorized
    first = findloc(a, wanted, 1)
  end function

  function last(x, wanted)
    real :: x(-3:), wanted
    integer(2) :: last(1)
    ! CHECK-DAG: findloc.f90:[[@LINE+1]]:{{.*}}vectorized
    last = findloc(x, wanted, kind=2, back=.true.)
  end function
end module

program main
  use finders
  implicit none
  integer, parameter :: most = 150
  integer :: a(most), n, i
  integer(1) :: bytes(most)
  integer(2) :: shorts(most)
  integer(8) :: longs(most)
  real :: x(most)
  real(8) :: y(most)
  a = [(mod(i * 7, 131), i = 1, most)]
  bytes = int(a - 65, 1); shorts = int(a, 2); longs = a * 2_8**33; x = real(a); y = a + 0.5d0
  x(70) = transfer(-1, 0.0)
  do n = 0, most
    print *, first(a, n, mod(n * 5, 131)), first(a, n, -1), last(x(:n), real(n)), last(x(:n), -0.0)
    print *, last(x(:n), x(70)), last(x(:n:2), real(n)), last(x(n:1:-1), real(n))
    print *, findloc(bytes(:n), int(n - 90, 1)), findloc(shorts(:n), int(n, 2), 1, back=.true.)
    print *, findloc(longs(:n), n * 2_8**33, kind=8), findloc(y(:n), n + 0.5d0)
    print *, findloc(shorts(:n), 65536 + n), findloc(x(:n), n), findloc(a(:n), 7, mask=bytes(:n) > 0)
    print *, findloc(reshape(a, [10, 15]), n), findloc(a(:n) > 100, .true.), findloc(a(:n), 7, back=n > 140)
  end do
end program
