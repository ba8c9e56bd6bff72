! Assumed-shape arrays and pointers get vector code for when their columns are contiguous, and
! stay right for sections.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s --check-prefixes=CHECK,O2 < remarks
! RUN: %release_bin/weftfc %vector_flags -O3 %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s < remarks

module kernels
  implicit none
contains
  subroutine product(a, b, c)
    real(8) :: a(:,:), b(:,:), c(:,:)
    integer :: i, j, k
    do j = 1, size(c, 2)
      ! CHECK-DAG: :[[@LINE+1]]:7: remark: jammed
      do i = 1, size(c, 1)
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine sweep(a)
    real(8) :: a(:,:)
    integer :: i, j
    ! CHECK-DAG: :[[@LINE+1]]:5: remark: vectorized outer loop
    do i = 1, size(a, 1)
      do j = 2, size(a, 2)
        a(i, j) = a(i, j) + 0.5d0 * a(i, j - 1)
      end do
    end do
  end subroutine

  subroutine shift(x, y)
    real(8), pointer :: x(:), y(:)
    integer :: i
    ! O2-DAG: :[[@LINE+1]]:5: remark: vectorized loop
    do i = 1, size(y)
      y(i) = 0.5d0 * x(i) + 1
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  real(8), target :: a(61, 30), b(30, 30), c(61, 30)
  real(8), pointer :: x(:), y(:)
  ! The calls stay calls, so that nothing is known about the descriptors.
  procedure(product), pointer :: call_product => null()
  procedure(sweep), pointer :: call_sweep => null()
  procedure(shift), pointer :: call_shift => null()
  integer :: i, step
  if (command_argument_count() == 0) then
    call_product => product
    call_sweep => sweep
    call_shift => shift
  end if
  do step = 1, 2
    a = reshape([(1d0 / (3 + mod(i, 11)), i = 1, size(a))], shape(a))
    b = a(2:31, :)
    c = 1
    call call_product(a(::step, :), b, c(::step, :))
    call call_product(a(61:1:-step, :), b(30:1:-1, :), c(::step, 30:1:-step))
    call call_sweep(c(::step, :))
    call call_sweep(c(:, 30:1:-step))
    do i = 1, 3
      x => c(2:59:step, 1)
      y => c(i:57 + i:step, 1)
      call call_shift(x, y)
    end do
    print '(es25.17)', c
  end do
end program
