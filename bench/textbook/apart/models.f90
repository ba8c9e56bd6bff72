! From structural and ocean models.

subroutine fortran_factor(n, a) bind(c)
  integer, value :: n
  real(8), intent(inout) :: a(n, n)
  integer :: j, k
  do k = 1, n - 1
    a(k + 1:n, k) = a(k + 1:n, k) / a(k, k)
    do j = k + 1, n
      a(k + 1:n, j) = a(k + 1:n, j) - a(k + 1:n, k) * a(k, j)
    end do
  end do
end subroutine

subroutine fortran_shallow_water(n, steps, h, u, v) bind(c)
  integer, value :: n, steps
  real(8), intent(inout) :: h(n, n), u(n, n), v(n, n)
  integer :: step
  do step = 1, steps
    u(1:n - 1, :) = u(1:n - 1, :) - 0.1d0 * (h(2:n, :) - h(1:n - 1, :))
    v(:, 1:n - 1) = v(:, 1:n - 1) - 0.1d0 * (h(:, 2:n) - h(:, 1:n - 1))
    h(2:n, 2:n) = h(2:n, 2:n) - 0.1d0 * (u(2:n, 2:n) - u(1:n - 1, 2:n) &
                                         + v(2:n, 2:n) - v(2:n, 1:n - 1))
  end do
end subroutine
