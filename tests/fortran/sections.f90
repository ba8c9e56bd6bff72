! A section of a pointer or a component is assigned with no temporary, unless its sides overlap.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned -qopt-report -qopt-report-file=report 2> remarks
! RUN: ./tuned | diff - expected && FileCheck %s < report
! RUN: %release_bin/weftfc %vector_flags -O3 %s -o tuned 2> remarks && ./tuned | diff - expected
module sections
  implicit none
  type patch
    real(8), pointer :: h(:, :), flux(:, :)
    real(8), allocatable :: q(:, :), f(:, :)
  end type
contains
  ! CHECK-LABEL: report for: sections::pointers
  ! CHECK: #26213
  subroutine pointers(p, n)
    type(patch) :: p
    integer :: n
    p%flux(2:n, :) = p%h(2:n, :) - p%h(1:n - 1, :) + p%flux(2:n, :) / 4
  end subroutine

  ! CHECK-LABEL: report for: sections::components
  ! CHECK: #26213
  subroutine components(p, n)
    type(patch) :: p
    integer :: n
    p%f(n:2:-1, 2:) = p%q(2:n, 2:) * p%q(1:n - 1, :size(p%q, 2) - 1)
  end subroutine

  ! CHECK-LABEL: report for: sections::whole
  ! CHECK: #26213
  subroutine whole(p)
    type(patch) :: p
    p%f = p%q(size(p%q, 1):1:-1, :) + 1
  end subroutine

  ! Nothing bounds what it reads.
  ! CHECK-LABEL: report for: sections::gathered
  ! CHECK-NOT: #26213
  subroutine gathered(p, rows)
    type(patch) :: p
    integer :: rows(6)
    p%flux(1:6, 1) = p%h(rows, 1) + 1
  end subroutine
end module

! CHECK-LABEL: report for: {{.*}}main
program main
  use sections
  implicit none
  real(8), target :: pool(40, 12)
  type(patch) :: p
  integer :: n, down, across, i
  do n = 0, 19, 19
    do down = 0, 20
      do across = 0, 6
        pool = reshape([(mod(i * i, 23), i = 1, size(pool))], shape(pool))
        p%h => pool(11:30, 4:8)
        p%flux => pool(1 + down:20 + down, 1 + across:5 + across)
        if (mod(down, 3) == 2) p%flux => pool(20 + down:1 + down:-1, 5 + across:1 + across:-1)
        call pointers(p, n)
        call gathered(p, [6, 5, 4, 3, 2, 1])
        print *, sum(pool * reshape([(i, i = 1, size(pool))], shape(pool)))
      end do
    end do
    p%q = pool(:20, :)
    call whole(p)
    call whole(p)
    call components(p, n)
    print *, p%f
  end do
end program
