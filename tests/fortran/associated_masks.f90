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

program main
  integer :: a(40), b(40), idx(40)
  a = 0; idx = 5; b = 1
  call count_fresh(a, idx, 40)
  call thin_out(b, 40, .true.)
  if (a(5) /= 40 .or. sum(b) /= 1) then
    print *, 'got', a(5), sum(b), 'for 40 1'
    stop 1
  end if
  print *, 'ok'
end
