! Loads are named as they are written, though flang gives them no column.
! RUN: %weftfc --target=x86_64-linux-gnu -O2 -qopt-report-stdout -c %s -o %t.o | FileCheck %s --implicit-check-not='load at'
subroutine several(a, ix, n)
  integer :: n, ix(n), i
  real :: a(n)
  ! CHECK: `A(ix(i))` may read what `a(i)` wrote
  do i = 1, n - 1
    a(i) = a(i+1) * 2.5e0 + &
         & A(ix(i))  ! a(0)
  end do
  ! CHECK: `a(ix(i))` may read what `a(i)` wrote
  do i = 1, n
    if (a(ix(i)) > 0 .and. i > 2) a(i) = 0
  end do
end

subroutine parts(q, p, ix, n)
  type t
    real :: v(100)
  end type
  type(t) :: q
  real, pointer, contiguous :: p(:)
  integer :: n, ix(n), i
  ! CHECK: `q%v(i)` may read what `q%v(ix(i))` wrote
  do i = 1, n
    q%v(ix(i)) = q%v(i) + 1
  end do
  ! CHECK: `p(i)` may read what `p(ix(i))` wrote
  do i = 1, n
    p(ix(i)) = abs(p(i))
  end do
end
