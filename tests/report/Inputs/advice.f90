subroutine dot(n, a, b, total)
  real :: a(n), b(n), total, partial
  partial = 0
  do i = 1, n
    partial = partial + a(i) * b(i)
  end do
  total = partial
end

module band
  real(8), allocatable :: b(:,:)
  real(8) :: m(5,5,0:99)
  integer :: n
end module

subroutine back
  use band
  do i = n - 1, 0, -1
    do k = 1, 5
      do l = 1, 5
        b(k,i) = b(k,i) - m(k,l,i) * b(l,i+1)
      end do
    end do
  end do
end
