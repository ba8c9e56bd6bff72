subroutine laplace(n, u, v) bind(c)
  integer, value :: n
  real(8), intent(in) :: u(n, n)
  real(8), intent(inout) :: v(n, n)
  integer :: i, j
  do concurrent(i=2:n - 1, j=2:n - 1)
    v(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j)
  end do
end subroutine

subroutine cube(n, u, v)
  integer, intent(in) :: n
  real, intent(in) :: u(0:n + 1, n, n)
  real, intent(out) :: v(n, n, n)
  integer :: i, j, k
  do concurrent(i=1:n, j=1:n, k=1:n)
    v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k)
  end do
end subroutine

subroutine shapes(a, b, c)
  real(8), intent(in) :: a(:, :), b(:, :)
  real(8), intent(inout) :: c(:, :)
  integer :: i, j, k
  do j = 1, size(b, 2)
    do k = 1, size(a, 2)
      do i = 1, size(a, 1)
        c(i, j) = c(i, j) + a(i, k) * b(k, j)
      end do
    end do
  end do
end subroutine
