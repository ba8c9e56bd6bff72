! The value of an `associate` is fixed on entry, though it looks like the mask of a `where`.
! RUN: %weftfc -O2 %s -o %t && %t
subroutine count_fresh(a, idx, n)
  integer :: n, a(n), idx(n)
  integer(8) :: i
  associate (fresh => a(idx) == 0)
    do i = 1, n
      if (fresh(i)) a(idx(i)) = a(idx(i)) + 1
    end do
  end associate
end

subroutine thin_out(a, n, next)
  integer :: n, a(n)
  logical :: next
  integer(8) :: i
  associate (positive => a > 0)
    if (next) then
      do i = 1, n - 1
        if (positive(i)) a(i + 1) = 0
      end do
    else
      do i = 1, n
        if (positive(i)) a(i) = 0
      end do
    end if
  end associate
end

subroutine lower(n, a, inc)
  integer(8) :: n, i, j, inc
  integer :: a(*)
  associate (positive => [(a(1 + j * inc) > 0, j = 1, n)])
    do i = 1, n
      if (positive(i)) a(1 + i * inc) = a(1 + i * inc) - 1
    end do
  end associate
end

subroutine scatter(a, c, b)
  integer(8) :: i, j, k
  integer :: a(10, 10), b(10, 10), c(10, 10)
  associate (t => [((a(i, j) * 2, i = 1, 10), j = 1, 10)])
    k = 1
    do j = 1, 10
      do i = 1, 10
        if (c(i, j) > 0) then
          b(i, j) = t(k)
          k = k + 1
        end if
      end do
    end do
  end associate
end

program main
  integer :: a(40), b(40), idx(40), grid(100), odd(100), spread_out(100), i
  integer(8), volatile :: still = 0
  a = 0; idx = 5; b = 1
  call count_fresh(a, idx, 40)
  call thin_out(b, 40, .true.)
  if (a(5) /= 40 .or. sum(b) /= 1) then
    print *, 'got', a(5), sum(b), 'for 40 1'
    stop 1
  end if
  call lower(30_8, a(5), (still))
  if (a(5) /= 10) stop 2
  grid = [(i, i = 1, 100)]
  odd = mod(grid, 2)
  spread_out = 0
  call scatter(grid, odd, spread_out)
  if (any(spread_out(:6) /= [2, 0, 4, 0, 6, 0])) stop 3
end
