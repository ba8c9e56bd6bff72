! A collapsed nest runs row by row, wherever a thread's share starts and ends.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -fopenmp-simd %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: %release_bin/weftfc -O2 -fopenmp -Rpass=vectorize %s -o threads 2> remarks
! RUN: env OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive ./threads | diff - expected
! RUN: FileCheck %s < remarks
subroutine nests(a, n, m, total)
  implicit none
  integer :: n, m, a(-1:40, 0:9, 3), total, i, j, k
  !$omp simd collapse(2) reduction(+:total)
  do j = m, 1, -2
    do i = -1, n
      total = total + a(i, j, 1) * i - j
    end do
  end do
  ! CHECK: collapse.f90:[[@LINE+1]]:{{.*}}vectorized
  !$omp parallel do collapse(3)
  do k = 1, 3
    do j = 0, m
      do i = 2, n
        a(i, j, k) = a(i, j, k) + i + 100 * j - k
      end do
    end do
  end do
  !$omp parallel do collapse(2) schedule(dynamic, 13)
  do j = 1, m
    do i = n, 1, -3
      a(i, j, 2) = a(i, j, 2) + i * j
    end do
  end do
  !$omp parallel do simd collapse(2) schedule(static, 11)
  do j = 1, m
    do i = 1, n
      a(i, j, 3) = a(i, j, 3) - i * j
    end do
  end do
end subroutine

program main
  implicit none
  integer :: a(420 * 3), total, n, m, i
  a = [(mod(i, 7), i = 1, size(a))]
  total = 0
  do n = -2, 40, 3
    do m = -1, 9, 2
      call nests(a, n, m, total)
    end do
  end do
  print *, total, a
end program
