! Components that come first share vectors with their cells, and an increment is taken to be 1.
! Both are guesses, and the results are right where they are wrong.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -O3 -qopt-report=2 %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s < likely_steps.optrpt
module grid
  implicit none
  real, allocatable :: q(:,:), d(:,:)
contains
  ! CHECK-LABEL: report for: grid::allocated_cells
  ! CHECK: like statements on adjacent fields share their vectors
  subroutine allocated_cells(n)
    integer :: n, c, i
    do i = 2, n - 1
      do c = 1, 3
        d(c, i) = d(c, i) + (q(c, i - 1) - q(c, i + 1))
      end do
    end do
  end subroutine

  ! CHECK-LABEL: report for: grid::shaped_cells
  ! CHECK: like statements on adjacent fields share their vectors
  subroutine shaped_cells(x, y)
    real :: x(:,:), y(:,:)
    integer :: i
    do i = 1, size(x, 2)
      x(1, i) = x(1, i) - y(1, i)
      x(2, i) = x(2, i) - y(2, i)
      x(3, i) = x(3, i) - y(3, i)
    end do
  end subroutine

  ! Old programs run past the end of a column.
  subroutine explicit_cells(x, rows, n)
    integer :: rows, n, i
    real :: x(rows, *)
    do i = 1, n
      x(1, i) = x(1, i) + 1
      x(2, i) = x(2, i) + 2
      x(3, i) = x(3, i) + 3
    end do
  end subroutine

  ! CHECK-LABEL: report for: grid::rotate
  ! CHECK: vectorized by Weft
  subroutine rotate(n, x, incx, y, incy)
    integer :: n, incx, incy, ix, iy, i
    real :: x(1), y(1), t
    ix = 1
    iy = 1
    do i = 1, n
      t = x(ix) + y(iy)
      y(iy) = y(iy) - x(ix)
      x(ix) = t
      ix = ix + incx
      iy = iy + incy
    end do
  end subroutine
end module

! CHECK-LABEL: report for:
program main
  use grid
  implicit none
  integer, parameter :: n = 70
  integer :: low, high
  do low = 0, 1
    do high = 3, 4
      allocate(q(low:high, n), d(high, -1:n))
      call random_init(.true., .true.)
      call random_number(q)
      d = 1
      !dir$ noinline
      call allocated_cells(n)
      !dir$ noinline
      call shaped_cells(d(:, 1:), q)
      !dir$ noinline
      call shaped_cells(d(:, n:1:-2), q(high:low:-1, :))
      !dir$ noinline
      call explicit_cells(d, high - low - 1, n)
      !dir$ noinline
      call rotate(n, d, low, q, high - 2)
      print *, d, q
      deallocate(q, d)
    end do
  end do
end program
