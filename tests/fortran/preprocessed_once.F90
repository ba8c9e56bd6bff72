! A file that is compiled from its preprocessed text, to keep its `do` variable, means the same.
! RUN: %weftfc -O2 -fopenmp-simd -DN=M %s -o %t && %t
#undef N
program main
  integer :: a(10), i
  M = 1
  N = 7
  !$omp simd
  do i = 1, 10
    a(i) = i * N
  end do
  if (i /= 11 .or. a(10) /= 70 .or. M /= 1) stop 1
  if (len('a\b') /= 3) stop 2
end
