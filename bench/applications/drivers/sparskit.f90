! SPARSKIT's incomplete LU and Krylov solvers, on convection and diffusion in a cube.
program solvers
  implicit none
  integer, parameter :: side = 32, n = side**3, fill = 5, basis = 16, room = (2*fill + 2)*n
  integer, parameter :: grid = (side + 2)**3 ! With the boundary, which gen57pt then removes.
  double precision, allocatable :: a(:), lu(:), b(:), x(:), work(:)
  integer, allocatable :: columns(:), rows(:), lu_columns(:), upper(:), marks(:)
  double precision :: boundary(6) = 0
  integer :: order, error
  external bcg, bcgstab, tfqmr, gmres, dqgmres

  allocate (a(7*grid), columns(7*grid), rows(grid + 1), upper(grid), b(grid))
  allocate (lu(room), lu_columns(room), x(n), marks(2*n), work(40*n))
  call gen57pt(side + 2, side + 2, side + 2, boundary, 0, order, a, columns, rows, upper, b)
  if (order /= n) error stop 'gen57pt'
  call ilut(n, a, columns, rows, fill, 1d-4, lu, lu_columns, upper, room, work, marks, error)
  if (error /= 0) error stop 'ilut'
  x = 1
  call amux(n, x, b, a, columns, rows)

  call solve(bcg)
  call solve(bcgstab)
  call solve(tfqmr)
  call solve(gmres)
  call solve(dqgmres)

contains

  ! A solver returns whenever it needs a product or the preconditioner.
  subroutine solve(solver)
    external solver
    integer :: ipar(16)
    double precision :: fpar(16)
    ipar = 0
    ipar(2:6) = [2, 1, size(work), basis, 1000]
    fpar = 0
    fpar(1:2) = [1d-10, 1d-14]
    x = 0
    do
      call solver(n, b, x, ipar, fpar, work)
      select case (ipar(1))
      case (1)
        call amux(n, work(ipar(8)), work(ipar(9)), a, columns, rows)
      case (2)
        call atmux(n, work(ipar(8)), work(ipar(9)), a, columns, rows)
      case (3, 5)
        call lusol(n, work(ipar(8)), work(ipar(9)), lu, lu_columns, upper)
      case (4, 6)
        call lutsol(n, work(ipar(8)), work(ipar(9)), lu, lu_columns, upper)
      case default
        exit
      end select
    end do
    if (ipar(1) /= 0) error stop 'no convergence'
    print '(i5, 2es25.16)', ipar(7), minval(x), maxval(x)
  end subroutine
end program
