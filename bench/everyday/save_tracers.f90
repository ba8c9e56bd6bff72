! Oceanography: keep a range of drifting particles, in case the step must be taken again.
subroutine save_tracers(first, last, tracers, saved) bind(c)
  use iso_c_binding
  implicit none
  type, bind(c) :: tracer
    real(c_double) :: x, y, z
    real(c_float) :: age
    integer(c_int) :: cell
  end type
  integer, value :: first, last
  type(tracer), intent(in) :: tracers(last)
  type(tracer), intent(inout) :: saved(last)
  saved(first:last) = tracers(first:last)
end subroutine
