! What the random loops call. It is compiled apart, so none of it is inlined.
module support
  implicit none
  integer :: shared_counter
  integer, parameter :: styles = 8, lengths(*) = [0, 1, 2, 7, 8, 17, 24, 33, 64, 100, 257, 700]
  integer(8) :: digest
  type pair
    integer :: x, y
  end type
  type record
    integer :: count = 3, items(4) = 1
  end type
contains
  ! Ties among zeros of both signs, with NaNs nowhere, first, here and there, or everywhere.
  function skewed(n, style) result(values)
    integer, intent(in) :: n, style
    real(8) :: values(n), nan, infinity
    integer :: k, draw
    nan = transfer(-1_8, nan)
    infinity = transfer(shiftl(2047_8, 52), infinity)
    draw = n + style
    do k = 1, n
      draw = mod(draw * 75 + 74, 65537)
      values(k) = mod(draw, 41) - 20
      select case (mod(style, styles))
      case (1, 2)
        values(k) = merge(sign(0d0, values(k)), 3d0 - 2 * mod(style, styles), mod(draw, 3) > 0)
      case (3)
        if (mod(draw, 9) == 0) values(k) = nan
      case (4)
        if (k <= 2 * n / 3) values(k) = nan
      case (5)
        values(k) = nan
      case (6)
        values(k) = merge(nan, sign(infinity, mod(n, 2) - 0.5d0), mod(draw, 5) == 0)
      case (7)
        values(k) = merge(k, -k, mod(n, 2) == 0) / 12
      end select
    end do
  end function

  function skewed_integers(n, style) result(values)
    integer, intent(in) :: n, style
    integer :: values(n)
    real(8) :: reals(n)
    reals = skewed(n, style)
    values = int(merge(reals, -60d0, abs(reals) < 60))
  end function

  ! Any NaN counts as any other.
  subroutine fold(values)
    real(8), intent(in) :: values(:)
    integer :: k
    do k = 1, size(values)
      digest = ieor(digest, merge(1_8, transfer(values(k), digest), values(k) /= values(k)))
      digest = mod(ieor(shiftr(digest, 32), ibits(digest, 0, 32)) * 48271 + k, 4294967291_8)
    end do
  end subroutine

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
