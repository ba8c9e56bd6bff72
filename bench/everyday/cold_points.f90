! Meteorology: the coldest level of each sounding, which marks the tropopause.
subroutine cold_points(levels, columns, temperature, level) bind(c)
  implicit none
  integer, value :: levels, columns
  real, intent(in) :: temperature(levels, columns)
  integer, intent(out) :: level(columns)
  integer :: column
  do column = 1, columns
    level(column) = minloc(temperature(:, column), dim=1)
  end do
end subroutine
