! The clauses of `!$omp simd`, with and without threads.
! RUN: %fresh_folder && %plain_flang -c %S/Inputs/opaque.f90
! RUN: %plain_flang %s opaque.o -o plain && ./plain > expected
! RUN: %weftfc %vector_flags -fopenmp-simd %s opaque.o -o simd 2> remarks && ./simd | diff - expected
! RUN: FileCheck %s < remarks
! RUN: %release_bin/weftfc %vector_flags -O3 -fopenmp %s opaque.o -o threads 2> remarks
! RUN: env OMP_NUM_THREADS=3 ./threads | diff - expected
! RUN: %release_bin/weftfc %vector_flags -fweft-lanes=16 -fopenmp-simd %s opaque.o -o wide 2> remarks
! RUN: ./wide | diff - expected

! CHECK-DAG: simd.f90:[[#@LINE+5]]:{{.*}}: remark: {{.*}}vectorized{{.*}}width: 4, interleaved count: 1
subroutine delay_line(a, n, gap)
  integer :: n, gap, i
  real :: a(n)
  ! The distance is known only to the user.
  !$omp simd safelen(4)
  do i = gap + 1, n
    a(i) = a(i - gap) * 0.5 + 1
  end do
end

! CHECK-DAG: simd.f90:[[#@LINE+4]]:{{.*}}: remark: {{.*}}vectorized{{.*}}width: 2, interleaved count: 1
subroutine narrow_delay_line(a, n, gap)
  integer :: n, gap, i
  real :: a(n)
  !$omp simd safelen(3) simdlen(2)
  do i = gap + 1, n
    a(i) = a(i - gap) * 0.5 + 1
  end do
end

! CHECK-DAG: simd.f90:[[#@LINE+4]]:{{.*}}: remark: {{.*}}vectorized
subroutine private_array(a, pick, n)
  integer :: n, pick(n), i, j
  real :: a(n), w(4)
  !$omp parallel do simd private(w)
  do i = 1, n
    do j = 1, 4
      w(j) = a(i) * j + i
    end do
    w(pick(i)) = 3
    a(i) = w(pick(i)) + w(5 - pick(i))
  end do
end

subroutine private_automatic_array(a, pick, n, m)
  integer :: n, m, pick(n), i
  real :: a(n), w(m)
  real, allocatable :: v(:)
  allocate (v(m))
  !$omp simd private(w, v)
  do i = 1, n
    w(pick(i)) = a(i) + i
    v(pick(n + 1 - i)) = i
    w(5 - pick(i)) = 2
    a(i) = w(pick(i)) * v(pick(n + 1 - i))
  end do
end

! This array is the thread's, and the lanes share it.
subroutine array_of_the_thread(a, n)
  integer :: n, i, round
  real :: a(n), history(200)
  !$omp parallel private(history, round) num_threads(1)
  do round = 1, 3
    !$omp simd
    do i = 1, n
      if (round == 1) history(i) = i
      history(i) = history(i) + a(i)
      a(i) = history(i)
    end do
  end do
  !$omp end parallel
end

! CHECK-DAG: simd.f90:[[#@LINE+5]]:{{.*}}: remark: {{.*}}vectorized
subroutine reductions(a, pick, n)
  integer :: n, pick(n), i, j
  real :: a(n), total, top, t
  total = 5; top = -1
  !$omp simd reduction(+:total) reduction(max:top) lastprivate(t)
  do i = 1, n
    t = 0
    do j = 1, pick(i)
      t = t + j * i
    end do
    total = total + t
    top = max(top, t)
  end do
  a(1:3) = [total, top, t]
end

subroutine array_reduction(a, pick, n)
  integer :: n, pick(n), i
  real :: a(n), bins(4)
  bins = 1
  !$omp simd reduction(+:bins)
  do i = 1, n
    bins(pick(i)) = bins(pick(i)) + i
  end do
  a(1:4) = bins
end

! Arguments go by reference, so each lane needs its own counter and temporaries.
! CHECK-DAG: simd.f90:[[#@LINE+5]]:{{.*}}: remark: {{.*}}vectorized
subroutine arguments(a, n)
  integer :: n, i
  real :: a(n), t
  real, external :: blend
  !$omp simd private(t)
  do i = 1, n
    call halve(a(i) + 3, t)
    a(i) = blend(i, t, a(i) * 2)
  end do
end

subroutine inner_counter_as_argument(a, pick, n)
  integer :: n, pick(n), i, j
  real :: a(n)
  real, external :: blend
  !$omp simd
  do i = 1, n
    do j = pick(i), 5
      a(i) = blend(j, 1.0, a(i))
    end do
  end do
  do j = 1, 2
    a(j) = blend(j, 1.0, a(j))
  end do
end

! CHECK-DAG: simd.f90:[[#@LINE+4]]:{{.*}}: remark: {{.*}}vectorized
subroutine local_to_block(a, pick, n)
  integer :: n, pick(n), i
  real :: a(n)
  !$omp simd
  do i = 1, n
    block
      real :: w(4)
      w = [1.0, 2.0, a(i), real(i)]
      w(pick(i)) = w(pick(i)) + 7
      a(i) = w(3) - w(5 - pick(i))
    end block
  end do
end

! CHECK-DAG: simd.f90:[[#@LINE+4]]:{{.*}}: remark: {{.*}}vectorized
subroutine collapsed(a, rows, columns)
  integer :: rows, columns, i, j, k
  real :: a(rows, columns)
  !$omp simd collapse(2)
  do j = 1, columns
    do i = 1, rows
      do k = 1, mod(i + j, 3)
        a(i, j) = a(i, j) * 0.5 + j
      end do
    end do
  end do
end

subroutine work_array_under_ivdep(a, pick, n, work)
  integer :: n, pick(n), i
  real :: a(n), work(4)
  !dir$ ivdep
  do i = 1, n
    call halve(a(i), work(pick(i)))
    a(i) = work(pick(i))
  end do
end

! Flang drops these two under -fopenmp-simd.
subroutine atomic_update(a, pick, n)
  integer :: n, pick(n), i
  real :: a(n)
  ! CHECK-DAG: simd.f90:[[#@LINE+1]]:{{.*}}: warning: {{.*}}weft-not-vectorized
  !$omp simd
  do i = 1, n
    !$omp atomic
    a(pick(i)) = a(pick(i)) + 1
  end do
end

subroutine atomic_in_callee(a, pick, n)
  integer :: n, pick(n), i
  real :: a(n)
  !$omp simd
  do i = 1, n
    call count_one(a(pick(i)))
  end do
end

subroutine count_one(bin)
  real :: bin
  !$OMP ATOMIC
  bin = bin + 1
end

subroutine prints(a)
  integer :: i
  real :: a(20)
  ! CHECK-DAG: simd.f90:[[#@LINE+1]]:{{.*}}: warning: {{.*}}input or output
  !$omp simd
  do i = 1, 20
    print *, i, a(i)
  end do
end

program main
  integer, parameter :: n = 187
  integer :: pick(n), i
  real :: a(n), work(4)
  pick = [(mod(i * i / 3, 4) + 1, i = 1, n)]
  call show
  call delay_line(a, n, 4); call show
  call narrow_delay_line(a, n, 3); call show
  call private_array(a, pick, n); call show
  call private_automatic_array(a, pick, n, 4); call show
  call array_of_the_thread(a, n); call show
  call reductions(a, pick, n); call show
  call array_reduction(a, pick, n); call show
  call arguments(a, n); call show
  call inner_counter_as_argument(a, pick, n); call show
  call local_to_block(a, pick, n); call show
  call work_array_under_ivdep(a, pick, n, work); call show
  call collapsed(a, 17, 11); call show
  call atomic_update(a, pick, n); call show
  call atomic_in_callee(a, pick, n); call show
  call prints(a)
contains
  subroutine show
    logical, save :: is_set = .false.
    if (is_set) print '(8z9)', a
    is_set = .true.
    a = [(mod(i * 37, 101), i = 1, n)]
  end
end
