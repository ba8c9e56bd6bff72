! An expression is computed in its allocatable only if that has its shape, and holds nothing that
! is still to be read.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > want
! RUN: %weftfc -O3 -ffp-contract=off %s -o fast -qopt-report -qopt-report-stdout | FileCheck %s
! RUN: ./fast | diff - want
! RUN: %if avx2 %{ %weftfc -O2 -march=x86-64-v3 -ffp-contract=off %s -o fast && ./fast | diff - want %}
module statements
  implicit none
  type field
    integer :: tag
    real(8), allocatable :: cells(:, :)
  end type
contains
  ! CHECK-LABEL: report for: {{.*}}from_another
  ! CHECK: straight into the allocatable
  subroutine from_another(a, b)
    real(8), allocatable, target :: a(:, :)
    real(8), target :: b(:, :)
    a = 2 * b + 1
  end subroutine

  ! CHECK-LABEL: report for: {{.*}}update
  ! CHECK: straight into the allocatable
  subroutine update(f, b)
    type(field), target :: f
    real(8), target :: b(:, :)
    f%cells = f%cells * f%cells / 8 + b
  end subroutine

  subroutine reverse(a)
    real(8), allocatable :: a(:, :)
    a = a(ubound(a, 1):lbound(a, 1):-1, :) + 1
  end subroutine

  subroutine flip(a)
    real(8), allocatable :: a(:, :)
    a = transpose(a) + 1
  end subroutine

  subroutine part(a, first, last)
    real(8), allocatable :: a(:, :)
    integer :: first, last
    a = a(first:last, :) / a(first, lbound(a, 2))
  end subroutine

  subroutine permute(v, order)
    integer, allocatable :: v(:)
    integer :: order(:)
    v = v(order) + 1
  end subroutine

  subroutine show(a)
    real(8), allocatable :: a(:, :)
    print *, lbound(a), ubound(a), a
  end subroutine
end module

program main
  use statements
  implicit none
  type(field), target :: f
  real(8), allocatable, target :: b(:, :)
  real(8), pointer :: same(:, :)
  integer, allocatable :: v(:)
  integer :: n, i
  do n = 1, 19, 6
    b = reshape([(1d0 * i, i = 1, n * n)], [n, n])
    !dir$ noinline
    call from_another(f%cells, b)
    call show(f%cells)
    deallocate (f%cells)
    allocate (f%cells(0:n - 1, 3:n + 2))
    same => f%cells
    !dir$ noinline
    call from_another(f%cells, b)
    !dir$ noinline
    call update(f, b)
    call show(f%cells)
    !dir$ noinline
    call from_another(f%cells, same(n - 1:0:-1, :))
    !dir$ noinline
    call update(f, same(:, n + 2:3:-1))
    print *, associated(same, f%cells), same
    call reverse(f%cells)
    call flip(f%cells)
    call part(f%cells, 0, n - 1)
    call show(f%cells)
    call part(f%cells, 1, n - 1 - n / 2)
    call flip(f%cells)
    call show(f%cells)
    deallocate (f%cells)
    v = [(i * i, i = 1, n)]
    call permute(v, [(n + 1 - i, i = 1, n)])
    print *, v
  end do
end program
