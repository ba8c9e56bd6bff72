! LAPACK's dense factorizations and eigenvalues, with its reference BLAS, on a matrix of order 500.
program factorizations
  implicit none
  integer, parameter :: n = 500
  double precision, allocatable :: a(:, :), gram(:, :), copy(:, :), x(:), work(:)
  integer :: pivots(n), i, j, info
  integer(8) :: state = 1

  allocate (a(n, n), gram(n, n), x(n), work(64*n))
  do j = 1, n
    do i = 1, n
      state = mod(state*1664525 + 1013904223, 2_8**32)
      a(i, j) = state/2d0**32 - 0.5d0 + merge(8, 0, i == j)
    end do
  end do
  call dgemm('T', 'N', n, n, n, 1d0, a, n, a, n, 0d0, gram, n)

  copy = a
  x = 1
  call dgesv(n, 1, copy, n, pivots, x, n, info)
  call show('lu')
  copy = gram
  x = 1
  call dposv('L', n, 1, copy, n, x, n, info)
  call show('cholesky')
  call dgeqrf(n, n, a, n, x, work, size(work), info)
  call show('qr')
  call dsyev('V', 'L', n, gram, n, x, work, size(work), info)
  call show('eigenvalue')

contains

  subroutine show(name)
    character(*), intent(in) :: name
    if (info /= 0) error stop name
    print '(a, es25.16)', (name, x(i), i = 1, n)
  end subroutine
end program
