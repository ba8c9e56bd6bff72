module kernels
contains
  pure real function twice(x)
    real, intent(in) :: x
    twice = 2 * x
  end function

  subroutine shift(a, back, total)
    real :: a(:), total, work(3)
    integer :: back, i, k
    !$omp simd private(work, k) reduction(+ : total)
    do i = 3, size(a) - 3
      do k = 1, 3
        work(k) = twice(real(i + k))
      end do
      a(i) = a(i - back) + work(mod(i, 3) + 1)
      total = total + a(i)
    end do
  end subroutine

  subroutine scatter(a, b, place)
    real, allocatable :: a(:), b(:)
    integer :: place(:), i
    !dir$ ivdep
    do i = 2, size(place)
      b(i) = b(i - 1) + 1
      a(place(i)) = a(place(i)) + 1
    end do
  end subroutine
end module

program promises
  use kernels
  real, allocatable :: a(:), b(:)
  real :: total = 0
  integer :: place(100), i
  allocate(a(100), b(100), source = 1.0)
  place = [(i, i = 1, 100)]
  if (command_argument_count() == 2) place(50) = 20
  call shift(a, merge(2, -2, command_argument_count() == 1), total)
  call scatter(a, b, place)
end program
