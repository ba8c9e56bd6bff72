! Dummy arguments are apart within one call, and no longer. That survives inlining, both ways.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -qopt-report=2 %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s < inlined_arguments.optrpt
! RUN: %release_bin/weftfc -O3 %s -o tuned && ./tuned | diff - expected
module helpers
  implicit none
contains
  subroutine advance(x, y)
    real :: x, y
    x = y * 0.5 + x
  end subroutine

  subroutine advance_first(x, y)
    real :: x(:), y(:)
    x(1) = y(1) * 0.5 + x(1)
  end subroutine

  subroutine advance_all(x, y, n)
    integer :: n, i
    real :: x(n), y(n)
    do i = 1, n
      if (y(i) > 0) x(i) = sqrt(y(i)) + x(i)
    end do
  end subroutine

  subroutine scalars(a, n, gap)
    integer :: n, gap, i
    real :: a(*)
    do i = 1, n
      call advance(a(i + gap), a(i))
    end do
  end subroutine

  subroutine sections(a, n, gap)
    integer :: n, gap, i
    real :: a(*)
    do i = 1, n
      call advance_first(a(i + gap:i + gap), a(i:i))
    end do
  end subroutine

  subroutine twice(a, i, j)
    integer :: i, j
    real :: a(*)
    call advance_first(a(i:i), a(j + 1:j + 1))
    call advance_first(a(1:1), a(j:j))
  end subroutine

  ! CHECK-LABEL: report for: helpers::columns
  ! CHECK-NOT: touch different memory
  ! CHECK: LOOP WAS VECTORIZED
  ! CHECK-NOT: touch different memory
  ! CHECK: report for:
  subroutine columns(a, n, from)
    integer :: n, from(n), j
    real :: a(n, n)
    do j = 2, n
      call advance_all(a(1, j), a(1, from(j)), n)
    end do
  end subroutine
end module

program main
  use helpers
  implicit none
  integer :: i, one
  real :: a(1600)
  one = 1 + command_argument_count()
  a = 1
  !dir$ noinline
  call scalars(a, 100, one)
  print *, a
  !dir$ noinline
  call sections(a, 200, 2 * one)
  print *, a
  !dir$ noinline
  call twice(a, 7 * one, 6 + one)
  print *, a(1)
  !dir$ noinline
  call columns(a, 40 * one, [(i - 1, i = 1, 40)])
  print *, a
end program
