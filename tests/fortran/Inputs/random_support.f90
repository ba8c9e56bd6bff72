! What the random loops call. It is compiled apart, so none of it is inlined.
module support
  implicit none
  integer :: shared_counter
  type pair
    integer :: x, y
  end type
  type record
    integer :: count = 3, items(4) = 1
  end type
contains
  pure integer function mix(x, y)
    integer, intent(in) :: x, y
    mix = mod(x * 3 + y, 101)
  end function

  pure subroutine bump(x, by)
    integer, intent(inout) :: x
    integer, intent(in) :: by
    x = mod(x + by, 89)
  end subroutine

  pure subroutine fill(items, seed)
    integer, intent(out) :: items(:)
    integer, intent(in) :: seed
    integer :: k
    items = [(mod(seed + k * k, 31), k = 1, size(items))]
  end subroutine

  pure integer function total(items)
    integer, intent(in) :: items(2)
    total = items(1) + 2 * items(2)
  end function

  pure function spread_out(seed)
    integer, intent(in) :: seed
    integer :: spread_out(4)
    call fill(spread_out, seed)
  end function

  pure type(pair) function swapped(p)
    type(pair), intent(in) :: p
    swapped = pair(p%y, p%x + 1)
  end function
end module
