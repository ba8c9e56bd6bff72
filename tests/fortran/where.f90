! `where` and `forall` need no temporary if an element depends on no other of its array.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -O3 -S -emit-llvm %s -o tuned.ll 2> remarks
! RUN: FileCheck %s < tuned.ll
! RUN: %plain_flang tuned.ll -o tuned && ./tuned | diff - expected
module statements
  implicit none
  type sample
    real :: place, value, other
  end type
  real, allocatable :: u(:), v(:)
contains
  ! CHECK-LABEL: define {{.*}}one_pass
  ! CHECK-NOT: call {{.*}}@malloc
  ! CHECK: define {{.*}}two_statements
  subroutine one_pass(a, b, shaped, fixed)
    real :: a(:,:), b(:,:)
    type(sample) :: shaped(:), fixed(20)
    where (u > 3) u = u * v
    where (a > 2) a = a - b
    where (shaped%place > 4) shaped%value = shaped%value + shaped%place
    where (fixed%place < 4) fixed%value = fixed%value - fixed%other
  end subroutine

  subroutine two_statements(x, y, n)
    integer :: n, i
    real :: x(n), y(n)
    where (x > 3)
      x = x - y
      y = y + x
    elsewhere
      x = 2 * x
    end where
    forall (i = 2:n:2, x(i) > 1) x(i) = x(i) + i
  end subroutine

  subroutine other_elements(x, n, step, p, q, shaped)
    integer :: n, step, i
    real :: x(n)
    real, pointer :: p(:), q(:)
    type(sample) :: shaped(:)
    where (x(:n - 1) > 3) x(2:) = x(2:) - 4
    where (x(2::step) > 1) x(2::step) = x(:n - 1:step) + 1
    where (p > 2) p = p + q
    forall (i = 1:n, x(i) > 0) x(i) = x(i) + x(1)
    where (shaped(2:)%place > 2) shaped(2:)%value = shaped(:size(shaped) - 1)%value + 1
  end subroutine
end module

program main
  use statements
  implicit none
  real :: a(13, 6), b(13, 6)
  real, target :: line(50)
  real, pointer :: p(:), q(:)
  type(sample) :: s(60)
  integer :: i, step
  u = [(mod(5 * i, 7), i = 1, 78)]
  v = u(78:1:-1)
  a = reshape(u, shape(a))
  b = reshape(v, shape(b))
  line = u(:50)
  s = [(sample(u(i), v(i), i), i = 1, 60)]
  p => line(2:)
  q => line(:49)
  do step = 1, 2 + command_argument_count()
    !dir$ noinline
    call one_pass(a(::step, :), b(::step, :), s(:40:step), s(41:))
    !dir$ noinline
    call two_statements(u, v, size(u))
    !dir$ noinline
    call other_elements(v, size(v), step, p, q, s)
    print *, a, u, v, line, s
  end do
end program
