! Stands in for random_number, whose sequence differs from one compiler's runtime to another's.
subroutine same_random_number(x)
  implicit none
  real, intent(out) :: x
  integer(8), save :: state = 1
  state = iand(state*1664525 + 1013904223, 2_8**32 - 1)
  x = real(ishft(state, -8))/2**24
end subroutine
