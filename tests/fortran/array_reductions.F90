! Under `do simd`, flang alone adds each thread's part of an array to the shared one, with no lock.
!
! That shows with no race too. Each of two threads has a part of 1, which is lost if it is added to
! 2**24 by itself. The run time is told to add the parts to each other first.
! DEFINE: %{run} = env OMP_NUM_THREADS=2 KMP_FORCE_REDUCTION=tree
! RUN: %fresh_folder
! RUN: %weftfc -O0 -fopenmp %s -o plain && %{run} ./plain | FileCheck %s
! RUN: %release_bin/weftfc -O2 -g -fopenmp %s -o fast && %{run} ./fast | FileCheck %s
! RUN: %release_bin/weftfc -O0 -fopenmp -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
!
! What lacks the fault stays as it is. -Rpass has flang track lines, as weftfc does.
! RUN: %release_bin/weftfc -O0 -fopenmp -DSOUND -c %s -o weft.o
! RUN: flang -O0 -fopenmp -Rpass=none -DSOUND -c %s -o flang.o && cmp weft.o flang.o

module sums
  implicit none
  real, parameter :: big = 2.0**24
contains
#ifndef SOUND
  ! IR-LABEL: define {{.*}}Porphaned(
  ! IR:      {{^}}omp.reduction.init:
  ! IR-NEXT:   store ptr [[THREADS:%[0-9]+]], ptr [[POINTER:%[0-9]+]]
  ! IR:      {{^}}omp.reduction.nonatomic.body:
  ! IR-NOT:    br
  ! IR:        @llvm.memcpy{{.*}}, ptr [[THREADS]],
  ! IR-NEXT:   @llvm.memcpy{{.*}}, ptr %red.private.value.0,
  ! IR:        store ptr [[POINTER]], ptr %red.array.elem.0
  ! IR:        @__kmpc_reduce_nowait(
  subroutine orphaned(a)
    real :: a(0:)
    integer :: i
    !$omp do simd reduction(+:a)
    do i = 1, 2
      a(1) = a(1) + 1
    end do
    !$omp end do simd nowait
  end

  subroutine mixed(n, a, heap, grid)
    integer :: n, i, j, total, top(3)
    real :: a(n), grid(2, 2), work(n)
    real, allocatable :: heap(:)
    total = 0; top = 0
    !$omp parallel do simd collapse(2) private(work) reduction(+:a, total, heap) &
    !$omp reduction(max:top) reduction(+:grid)
    do i = 1, 2
      do j = 1, 2
        work = 0.5
        a(3) = a(3) + work(j); heap(4) = heap(4) + 0.5; grid(1, 2) = grid(1, 2) + 0.5
        total = total + i; top(j) = max(top(j), i + j)
      end do
    end do
    print '(*(i2))', total, top
  end

  subroutine twice(n, a, b)
    integer :: n, i, threads
    real :: a(4), b(4)
    threads = 0
    !$omp parallel reduction(+:threads)
    threads = 1
    !$omp do simd reduction(+:a) schedule(static, 1)
    do i = 1, n
      a(1) = a(1) + 1
    end do
    !$omp do simd reduction(+:b) ordered
    do i = 1, n
      b(2) = b(2) + 1
    end do
    !$omp end parallel
    print '(i2)', threads
  end
#endif

  ! The reduction of the simd loop has nothing to do with that of the region.
  subroutine apart(a, heap)
    real :: a(4), own(4)
    real, allocatable :: heap(:)
    integer :: i
    !$omp parallel do simd reduction(+:heap)
    do i = 1, 2
      heap(1) = heap(1) + 1
    end do
    !$omp parallel reduction(+:a) private(own)
    own = 0
    !$omp do
    do i = 1, 2
      a(4) = a(4) + 1
    end do
    !$omp simd reduction(+:own)
    do i = 1, 2
      own(i) = own(i) + 8
    end do
    !$omp end parallel
  end

  subroutine show(a)
    real :: a(4)
    print '(*(i2))', nint(a - big)
    a = big
  end
end

program main
  use sums
  real :: a(4) = big, b(4) = big, grid(2, 2) = big
  real, allocatable :: heap(:)
  heap = a
#ifndef SOUND
  !$omp parallel
  call orphaned(a(2::2))
  !$omp end parallel
  call show(a)                  ! CHECK:      0 0 0 2
  call mixed(4, a, heap, grid)  ! CHECK-NEXT: 6 3 4 0
  call show(a)                  ! CHECK-NEXT: 0 0 2 0
  call show(heap)               ! CHECK-NEXT: 0 0 0 2
  call show(grid)               ! CHECK-NEXT: 0 0 2 0
  call twice(2, a, b)           ! CHECK-NEXT: 2
  call show(a)                  ! CHECK-NEXT: 2 0 0 0
  call show(b)                  ! CHECK-NEXT: 0 2 0 0
#endif
  call apart(a, heap)
  call show(a)                  ! CHECK-NEXT: 0 0 0 2
  call show(heap)               ! CHECK-NEXT: 2 0 0 0
end
