! Calls a subroutine of fortran.py at several sizes, and prints a hash of all that it left.
module trials
  implicit none
  integer, parameter :: sizes(2, 9) = reshape([0, 0, 1, 1, 2, 2, 5, 3, 6, 0, 7, 7, 13, 9, 24, 24, &
                                               41, 33], [2, 9])
  real(8), allocatable, target :: store(:, :, :)
  integer(8) :: hash = 0

contains

  subroutine fill(rows, columns)
    integer :: rows, columns, i
    store = reshape([(modulo(i * 7919, 1009) / 1009d0 - 0.5d0, i=1, 3 * rows * columns)], &
                    [rows, columns, 3])
  end subroutine

  ! Any NaN matches any other.
  subroutine note()
    integer(8), allocatable :: bits(:)
    integer :: i
    bits = transfer(merge(store, 1d9, store == store), [0_8])
    do i = 1, size(bits)
      hash = ieor(ishftc(hash, 7), bits(i))
      hash = ieor(hash, ishft(iand(hash, 65535_8) * 40503, 19))
    end do
  end subroutine

  subroutine finish()
    print '(z16)', hash
    flush (6)
    hash = 0
  end subroutine

  subroutine try_explicit(nest)
    external :: nest
    integer :: k
    do k = 1, size(sizes, 2)
      call fill(sizes(1, k) + 4, sizes(1, k) + 4)
      call nest(sizes(1, k), sizes(2, k), store(:, :, 1), store(:, :, 2), store(:, :, 3))
      call note()
    end do
    call finish()
  end subroutine

  ! Whole arrays, and then sections that interleave and run backward.
  subroutine try_assumed(nest)
    interface
      subroutine nest(n, m, a, b, c)
        integer :: n, m
        real(8) :: a(-1:, -1:), b(-1:, -1:), c(-1:, -1:)
      end subroutine
    end interface
    integer :: k, side
    do k = 1, size(sizes, 2)
      side = sizes(1, k) + 4
      call fill(side, side)
      call nest(sizes(1, k), sizes(2, k), store(:, :, 1), store(:, :, 2), store(:, :, 3))
      call note()
      call fill(2 * side, side)
      call nest(sizes(1, k), sizes(2, k), store(1::2, :, 1), store(2::2, :, 1), &
                store(side:1:-1, side:1:-1, 2))
      call note()
    end do
    call finish()
  end subroutine

  ! Apart, and then overlapping.
  subroutine try_pointers(nest)
    interface
      subroutine nest(n, m, a, b, c)
        integer :: n, m
        real(8), pointer :: a(:, :), b(:, :), c(:, :)
      end subroutine
    end interface
    real(8), pointer :: a(:, :), b(:, :), c(:, :)
    integer :: k, side, shift, other
    do k = 1, size(sizes, 2)
      do other = 1, 2
        side = sizes(1, k) + 4
        shift = modulo(k, 3)
        call fill(side + 2, side + 2)
        a(-1:, -1:) => store(:side, :side, 1)
        b(-1:, -1:) => store(1 + shift:side + shift, :side, other)
        c(-1:, -1:) => store(:side, 1 + shift:side + shift, 2 * other - 1)
        call nest(sizes(1, k), sizes(2, k), a, b, c)
        call note()
      end do
    end do
    call finish()
  end subroutine

end module
