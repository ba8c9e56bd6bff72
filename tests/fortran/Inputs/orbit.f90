subroutine orbit(start, counts, n)
  real :: start(n)
  integer :: counts(n)
  !$omp simd private(z, k) safelen(4)
  do i = 1, n
    z = start(i)
    k = 0
    do while (z < 4 .and. k < 200)
      z = z * z + 0.26
      k = k + 1
    end do
    counts(i) = k
  end do
end
