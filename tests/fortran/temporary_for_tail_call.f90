! A temporary that moves to the stack late is still filled for the call that it goes to.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc -O2 %s -o tuned && ./tuned | diff - expected
module m
contains
  subroutine prefixes(x, f)
    real :: x(*)
    external f
    integer :: k
    do k = 4, 5
      call f(x(1:k) + k)           ! flang's temporary
    end do
  end
  subroutine work_array(x, f)
    real :: x(*)
    external f
    integer :: k
    real, allocatable :: w(:)       ! the program's own array
    do k = 4, 5
      allocate(w(k))
      w(:) = 0
      w(2) = x(k)
      call f(w)
      deallocate(w)
    end do
  end
end
subroutine show(w)
  real :: w(4)
  print *, sum(w)
end
program p
  use m
  external show
  real :: x(8) = [1, 2, 3, 4, 5, 6, 7, 8]
  call prefixes(x, show)
  call work_array(x, show)
end
