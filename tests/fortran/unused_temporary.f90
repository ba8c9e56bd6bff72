! An assignment's temporary is allocated only where its array has to be allocated anew.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %release_bin/weftfc -O2 -gdwarf-4 %s -o tuned
! RUN: valgrind --error-exitcode=9 --leak-check=full ./tuned 2> log | diff - expected
! RUN: FileCheck %s < log
! CHECK: total heap usage: {{[0-9]?[0-9]}} allocs
module updates
  implicit none
  real(8), allocatable :: a(:, :), b(:, :)
contains
  subroutine update
    a = 2 * b + 1
  end subroutine
end module

program main
  use updates
  implicit none
  integer :: rows, columns, round
  do rows = 0, 40, 20
    do columns = 0, 6, 3
      allocate (b(rows, columns), source=real(rows + columns, 8))
      do round = 1, 50
        call update
      end do
      print *, shape(a), allocated(a), sum(a)
      deallocate (b)
    end do
  end do
  deallocate (a)
end program
