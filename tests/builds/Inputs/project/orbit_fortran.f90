subroutine orbit_fortran(start, counts, n) bind(c)
  use iso_c_binding
  use settings
  integer(c_int), value :: n
  real(c_float) :: start(n)
  integer(c_int) :: counts(n)
  !$omp parallel do simd private(z, k)
  do i = 1, n
    z = start(i)
    k = 0
    do while (z < 4 .and. k < limit)
      z = z * z + 0.26
      k = k + 1
    end do
    counts(i) = k
  end do
end
