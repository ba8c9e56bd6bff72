! Flang names the processor but lists none of its features, which the vector library depends on.
! RUN: %fresh_folder && %weftfc %vector_flags -fopenmp-simd -qopt-report %s -o math 2> remarks && ./math
! RUN: llvm-nm math | FileCheck %s --check-prefix=CALLS && FileCheck %s < math.optrpt
! CALLS: _ZGVdN8v_tanf
! CHECK: report for: waves::sample
! CHECK: LOOP WAS VECTORIZED
! CHECK: report for: main program
module waves
contains
  subroutine sample(x, y, n)
    real :: x(n), y(n)
    !$omp simd
    do i = 1, n
      y(i) = tan(x(i)) + exp(x(i)) * sin(x(i)) + erf(x(i))
    end do
  end
end

use waves
real :: x(99), y(99)
x = [(i / 100.0, i = 1, 99)]
call sample(x, y, 99 - command_argument_count())
if (any(abs(y - (tan(dble(x)) + exp(dble(x)) * sin(dble(x)) + erf(dble(x)))) > 2d-6)) error stop
end
