program main
  use iso_c_binding
  abstract interface
    subroutine orbit(start, counts, n) bind(c)
      import
      integer(c_int), value :: n
      real(c_float) :: start(n)
      integer(c_int) :: counts(n)
    end
  end interface
  procedure(orbit), bind(c) :: orbit_c, orbit_cxx, orbit_fortran
  real(c_float) :: start(203)
  integer(c_int) :: counts(203, 3)
  start = [(i / 64.0, i = 1, 203)]
  call orbit_c(start, counts(:, 1), 203)
  call orbit_cxx(start, counts(:, 2), 203)
  call orbit_fortran(start, counts(:, 3), 203)
  print '(3i6)', sum(counts, 1)
end
