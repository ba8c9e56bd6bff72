! What flang drops before the IR is found behind macros and line markers, and on standard input.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -fopenmp-simd %s -o simd 2> remarks && ./simd | diff - expected
! RUN: %release_bin/weftfc -O0 -g -fopenmp -c %s -o again.o 2>&1 | count 0
! RUN: %release_bin/weftfc -O0 -g -fopenmp -c %s && cmp again.o lost_clauses.o
! RUN: %release_bin/weftfc -fopenmp lost_clauses.o -o threads
! RUN: ./threads | diff - expected
! RUN: %release_bin/weftfc %vector_flags -fopenmp-simd -ffree-form -x f95-cpp-input - -o piped < %s 2> remarks
! RUN: ./piped | diff - expected
#define ATOMIC !$omp atomic

subroutine from_macro(n, bin, sums)
  integer :: n, bin(n), sums(4), i
  !$omp simd simdlen(8)
  do i = 1, n
    ATOMIC
    sums(bin(i)) = sums(bin(i)) + 1
  end do
end

#line 500 "missing.fypp"
subroutine behind_marker(n, bin, sums)
  integer :: n, bin(n), sums(4), i
  !$omp simd simdlen(8)
  do i = 1, n
    !$omp atomic
    sums(bin(i)) = sums(bin(i)) + i
  end do
end

module counters
  integer :: shared
end

subroutine in_argument(n, a, i)
  integer :: n, i
  real :: a(n)
  !$OMP SIMD &
  !$OMP& SAFELEN(1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1)
  rows: do i = 1, n, 3
    a(i) = a(i) / 2
  end do rows
end

subroutine in_module(n, a)
  use counters
  real :: a(n)
  !$omp simd linear(shared)
  do 10 shared = 1, n
    a(shared) = a(shared) + 1
10 continue
end

program main
  use counters
  integer :: bin(64), sums(4), n, i, j
  real :: a(64)
  n = 64 + command_argument_count()
  bin = 2; sums = 0; a = 3; i = -7
  call from_macro(n, bin, sums)
  call behind_marker(n, bin, sums)
  call in_argument(n, a, i)
  call in_module(n, a)
  !$omp parallel do simd
  do j = n, 1, -1
    a(j) = a(j) * 2
  end do
  print *, sums, i, shared, j, sum(a)
end
