! The temporaries of a helper do not swell the frames of a recursion that it is inlined into.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc -O2 %s -o tuned && ulimit -s 8192 && ./tuned | diff - expected
module m
  implicit none
  integer, parameter :: nv = 30
  type node
    real(8) :: v(nv)
    integer :: perm(nv)
    type(node), pointer :: next => null()
  end type
contains
  recursive subroutine visit(p, total)
    type(node), pointer :: p
    real(8), intent(inout) :: total
    if (.not. associated(p)) return
    call visit(p%next, total)
    call score(p, total)
  contains
    subroutine score(q, total)
      type(node), intent(in) :: q
      real(8), intent(inout) :: total
      real(8), allocatable :: a(:), b(:), c(:), d(:)
      allocate(a(nv), b(nv), c(nv), d(nv))
      a(:) = 2*q%v
      b(:) = q%v + 1
      c(:) = q%v**2
      d(:) = q%v - 1
      total = total + a(q%perm(1)) + b(q%perm(2)) + c(q%perm(3)) + d(q%perm(4))
    end
  end
end
program main
  use m
  implicit none
  type(node), pointer :: head, p
  real(8) :: total
  integer :: i, k
  head => null()
  do i = 1, 20000
    allocate(p)
    p%v = [(k, k=1,nv)]
    p%perm = [(mod(i+k, nv) + 1, k=1,nv)]
    p%next => head
    head => p
  end do
  total = 0
  call visit(head, total)
  print *, total
end
