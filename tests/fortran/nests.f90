! Outer loops in modern Fortran: modules, assumed shapes, array syntax and `do concurrent`.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -fopenmp-simd %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s < remarks
! RUN: %release_bin/weftfc %vector_flags -O3 -g -fweft-lanes=4 %s -o forced 2> remarks
! RUN: ./forced | diff - expected

module kernels
  implicit none
  type particle
    real :: place, speed
  end type
  integer :: steps
contains
  ! CHECK-DAG: nests.f90:[[#@LINE+6]]:{{.*}}: remark: vectorized outer loop
  subroutine orbit(start, counts)
    real, intent(in), contiguous :: start(:)
    integer, intent(out), contiguous :: counts(:)
    integer :: i, k
    real :: z
    do i = 1, size(start)
      z = start(i)
      k = 0
      do while (z < 4 .and. k < 200)
        z = z * z + 0.26
        k = k + 1
      end do
      counts(i) = k
    end do
  end subroutine

  ! CHECK-DAG: nests.f90:[[#@LINE+5]]:{{.*}}: remark: vectorized outer loop
  subroutine filter_rows(a)
    real, intent(inout) :: a(:, :)
    integer :: i, t
    real :: state
    !$omp simd private(state)
    do i = 1, size(a, 1)
      state = 0
      do t = 1, size(a, 2)
        state = state * 0.75 + a(i, t)
        a(i, t) = state
      end do
    end do
  end subroutine

  elemental real function root(x)
    real, intent(in) :: x
    root = x + 1
    do while (abs(root * root - x) > 1e-3 * x + 1e-3)
      root = (root + x / root) / 2
    end do
  end function

  ! CHECK-DAG: nests.f90:[[#@LINE+4]]:{{.*}}: remark: vectorized outer loop
  subroutine roots(x, y)
    real, intent(in), contiguous :: x(:)
    real, intent(out), contiguous :: y(:)
    y = root(x)
  end subroutine

  ! CHECK-DAG: nests.f90:[[#@LINE+5]]:{{.*}}: remark: vectorized outer loop
  subroutine concurrent_roots(x, y)
    real, intent(in), contiguous :: x(:)
    real, intent(out), contiguous :: y(:)
    integer :: i
    do concurrent (i = 1:size(x))
      y(i) = root(x(i) + i)
    end do
  end subroutine

  ! CHECK-DAG: nests.f90:[[#@LINE+5]]:{{.*}}: remark: vectorized outer loop
  subroutine move(swarm)
    type(particle), intent(inout) :: swarm(:)
    type(particle) :: p
    integer :: i, k
    !$omp simd private(p)
    do i = 1, size(swarm)
      p = swarm(i)
      do k = 1, steps
        p%place = p%place + p%speed
        if (p%place > 9) p%speed = -p%speed / 2
      end do
      swarm(i) = p
    end do
  end subroutine

  ! Pointers may overlap, and here they do.
  subroutine smear(from, to)
    real, pointer :: from(:), to(:)
    integer :: i
    do i = 1, size(to)
      to(i) = root(from(i))
    end do
  end subroutine

  ! IVDEP drops no dependence that can be seen, and neither directive reorders a sum.
  subroutine hints(a, gap, total)
    real, intent(inout) :: a(100)
    integer, intent(in) :: gap
    real, intent(out) :: total
    integer :: i
    !dir$ ivdep
    do i = 2, 100
      a(i) = a(i - 1) / 3 + a(i)
    end do
    ! CHECK-DAG: nests.f90:[[#@LINE+2]]:{{.*}}: remark: vectorized loop
    !dir$ ivdep
    do i = 1, 100 - gap
      a(i) = a(i + gap) * 2
    end do
    total = 0
    !dir$ vector always
    do i = 1, 100
      total = total + a(i) / 7
    end do
    !$omp simd
    do i = 1, 100
      a(i) = merge(a(i), total, a(i) > 20)
    end do
  end subroutine
end module

program main
  use kernels
  implicit none
  integer :: i, counts(203)
  real, target :: x(203), y(203), grid(29, 14), total
  real, pointer :: from(:), to(:)
  type(particle) :: swarm(77)
  x = [(i / 300.0, i = 1, 203)]
  call orbit(x, counts)
  print '(16i4)', counts
  grid = reshape([x, x], shape(grid))
  call filter_rows(grid)
  call filter_rows(grid(29:1:-2, 2::3))
  call filter_rows(grid(1:0, :))
  print '(8z9)', grid
  call roots(x * 50, y)
  print '(8z9)', y
  call concurrent_roots(x, y)
  print '(8z9)', y
  swarm = [(particle(i / 10.0, x(i) * 4), i = 1, 77)]
  steps = 23
  call move(swarm(2::2))
  print '(8z9)', swarm
  from => y(:200)
  to => y(3:202)
  call smear(from, to)
  call hints(y, 1, total)
  print '(8z9)', y, total
end
