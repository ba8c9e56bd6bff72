! One run of a simd loop may leave a scalar for the next, even if nothing outside the loop names it.
! RUN: %weftfc -O2 -fopenmp-simd -Wno-weft %s -o %t && %t
! RUN: %weftfc -O2 -fopenmp -Wno-weft %s -o %t && %t
subroutine implicit_scalar(a, b, n, m)
  real :: a(n), b(n)
  do k = 1, m
    !$omp simd
    do i = 1, n
      if (k == 1) then
        if (a(i) < 0) t = a(i)
      else
        b(i) = b(i) / t
      end if
    end do
  end do
end

subroutine private_to_thread(a, b, n, m)
  implicit none
  integer :: n, m, i, k
  real :: a(n), b(n), t
  !$omp parallel private(t) num_threads(1)
  do k = 1, m
    !$omp simd
    do i = 1, n
      if (k == 1) then
        if (a(i) < 0) t = a(i)
      else
        b(i) = b(i) / t
      end if
    end do
  end do
  !$omp end parallel
end

program main
  real :: a(40) = 1, b(40) = 1, c(40) = 1
  a(7) = -2
  call implicit_scalar(a, b, 40, 2)
  call private_to_thread(a, c, 40, 2)
  if (sum(b) /= -20 .or. sum(c) /= -20) then
    print *, 'got', sum(b), sum(c), 'for -20 -20'
    stop 1
  end if
  print *, 'ok'
end
