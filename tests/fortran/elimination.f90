! A factorization in array statements, whose sections move with its loops, runs in blocks.
! RUN: %plain_flang -ffp-contract=off %s -o %t.plain && %t.plain > %t.want
! RUN: %weftfc -O2 -ffp-contract=off -fweft-force-nests=4 %s -o %t -qopt-report -qopt-report-stdout | FileCheck %s
! RUN: %t | diff - %t.want
! CHECK: tiled for registers
subroutine factor(n, a)
  integer, intent(in) :: n
  double precision, intent(inout) :: a(n, n)
  integer :: j, k
  do k = 1, n - 1
    a(k+1:n, k) = a(k+1:n, k) / a(k, k)
    do j = k + 1, n
      a(k+1:n, j) = a(k+1:n, j) - a(k+1:n, k) * a(k, j)
    end do
  end do
end subroutine

program elimination
  double precision, allocatable :: a(:, :)
  integer :: i, j, n
  do n = 0, 39, 3
    a = reshape([((1d0 / (i + 2 * j) + merge(2, 0, i == j), i = 1, n), j = 1, n)], [n, n])
    call factor(n, a)
    print '(4z17)', a
  end do
end program
