! Arrays of plain derived types are copied in loops. Any other type is left to the runtime.
! RUN: %fresh_folder
! RUN: %plain_flang %s -o plain && ./plain > want
! RUN: %weftfc -O2 %s -o fast && ./fast | diff want -
! RUN: %weftfc -O2 -S -emit-llvm %s -o - | FileCheck %s
module types
  implicit none
  type point
    real :: x, y
    integer :: id
  end type
  type owner
    integer, allocatable :: items(:)
  end type
  type counted
    integer :: copies = 0
  contains
    procedure :: copy
    generic :: assignment(=) => copy
  end type
  type holder
    type(counted) :: inside
  end type
  type mortal
    integer :: id = 0
  contains
    final :: die
  end type
  integer :: deaths = 0
contains
  elemental subroutine copy(to, from)
    class(counted), intent(inout) :: to
    type(counted), intent(in) :: from
    to%copies = from%copies + 1
  end subroutine

  impure elemental subroutine die(dying)
    type(mortal), intent(inout) :: dying
    deaths = deaths + 1
  end subroutine

  ! CHECK-LABEL: define {{.*}}take_row
  ! CHECK: call void @llvm.memcpy{{.*}} i64 12,
  ! CHECK-LABEL: define {{.*}}show
  subroutine take_row(edge, grid, row)
    type(point), intent(inout) :: edge(:)
    type(point), intent(in) :: grid(:, :)
    integer, intent(in) :: row
    edge = grid(row, :)
  end subroutine

  subroutine show(grid)
    type(point), intent(inout) :: grid(:, :)
    integer :: i, j
    print '(*(i3))', grid%id
    do j = 1, size(grid, 2)
      do i = 1, size(grid, 1)
        grid(i, j)%id = 10 * i + j
      end do
    end do
  end subroutine
end module

program main
  use types
  implicit none
  type(point) :: g(5, 5) = point(0, 0, 0), edge(5)
  type(point), allocatable :: kept(:)
  type(owner) :: owners(4)
  type(holder) :: holders(4)
  type(mortal) :: mortals(4)
  integer :: one
  one = command_argument_count() + 1

  call show(g)
  call take_row(edge, g, 2)
  print '(*(i3))', edge%id
  g(one, :) = g(5, :); call show(g)
  g(2:5, :) = g(one:4, :); call show(g)
  g(:, one:4) = g(:, 2:5); call show(g)
  g(3:5:2, 2:) = g(one:3:2, :4); call show(g)
  g(2, 2:) = g(2, one:4); call show(g)
  g(5:2:-1, 1) = g(4:one:-1, 1); call show(g)
  g(5:one:-1, 3) = g(:, 3); call show(g)
  g(:, 2) = g(one + 1, :); call show(g)
  g(2:4, one:3) = g(3, 2); call show(g)
  g(::2, ::2) = point(1, 2, 99); call show(g)
  g(3:one, :) = g(4:one + 1, :); call show(g)

  kept = g(1, :)
  kept = g(2, one:3)
  print '(*(i3))', kept%id, lbound(kept)
  deallocate(kept)
  allocate(kept(7:9))
  kept = g(3, one:3)
  print '(*(i3))', kept%id, lbound(kept)

  owners(1)%items = [1]
  owners(2)%items = [2]
  owners(3:4) = owners(one:2)
  owners(1)%items(1) = 5
  holders(3:4) = holders(one:2)
  mortals(3:4) = mortals(one:2)
  print '(*(i3))', owners(3)%items, holders%inside%copies, deaths
end program
