! Fortran's own ways to write a nest.

subroutine fortran_matmul(n, a, b, c) bind(c)
  integer, value :: n
  real(8), intent(in) :: a(n, n), b(n, n)
  real(8), intent(out) :: c(n, n)
  c = matmul(a, b)
end subroutine

! The state of a gas, from what is conserved.
subroutine fortran_statements(n, density, momentum, energy, speed, pressure) bind(c)
  integer, value :: n
  real(8), intent(in) :: density(n, n), momentum(n, n)
  real(8), intent(inout) :: energy(n, n), speed(n, n), pressure(n, n)
  real(8), allocatable :: kinetic(:, :)
  allocate (kinetic(n, n))
  speed = momentum / density
  kinetic = 0.5d0 * momentum * speed
  pressure = 0.4d0 * (energy - kinetic)
  energy = energy - 0.01d0 * pressure * speed
end subroutine

subroutine fortran_concurrent(n, u, laplacian) bind(c)
  integer, value :: n
  real(8), intent(in) :: u(n, n)
  real(8), intent(inout) :: laplacian(n, n)
  integer :: i, j
  do concurrent(i=2:n - 1, j=2:n - 1)
    laplacian(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j)
  end do
end subroutine

! Its arrays come as descriptors.
subroutine multiply_shapes(a, b, c)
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

subroutine fortran_shapes(n, a, b, c) bind(c)
  integer, value :: n
  real(8), intent(in) :: a(n, n), b(n, n)
  real(8), intent(inout) :: c(n, n)
  interface
    subroutine multiply_shapes(a, b, c)
      real(8), intent(in) :: a(:, :), b(:, :)
      real(8), intent(inout) :: c(:, :)
    end subroutine
  end interface
  !dir$ noinline
  call multiply_shapes(a, b, c)
end subroutine
