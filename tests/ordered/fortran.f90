! Fortran's counters live in arguments, and its arrays may have strides.
! RUN: %fresh_folder && %check %weftfc %s %t/program
module kernels
contains
  subroutine choose(a, limit, kept, count)
    real :: a(:), limit, kept(:)
    integer :: count, i
    count = 0
    ! split: queue
    do i = 1, size(a)
      if (a(i) > limit) then
        count = count + 1
        kept(count) = a(i)
      end if
    end do
  end subroutine

  subroutine tally(n, a, width, bins)
    integer :: n, bins(0:*), i, k
    real :: a(n), width
    ! split: batch
    do i = 1, n
      k = int(a(i) / width)
      bins(k) = bins(k) + 1
    end do
  end subroutine

  subroutine invert(n, a, limit, b)
    integer :: n, i
    real :: a(n), limit, b(n)
    ! split: skip
    do i = 1, n
      if (a(i) > limit) print *, 'large', i
      b(i) = 1 / (a(i) + 1)
    end do
  end subroutine
end module

program main
  use kernels
  real :: a(3000), kept(3000)
  integer :: bins(0:15), count, i, n
  a = [(real(mod(i * 7919, 1009)), i = 1, 3000)]
  bins = 0
  do n = 0, 3000, 333
    call choose(a(1:n), 600.0, kept, count)
    print *, count, iparity(transfer(kept(1:count), [0]))
    call choose(a(n:1:-2), 5.0, kept(::2), count)
    print *, count, iparity(transfer(kept(1:2 * count:2), [0]))
    call tally(n, a, 70.0, bins)
    call invert(n, a, 1005.0, kept)
    print *, bins, iparity(transfer(kept(1:n), [0]))
  end do
end program
