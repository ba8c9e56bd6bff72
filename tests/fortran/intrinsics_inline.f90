! `spread` and `norm2` need no runtime, and give what it does.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: %release_bin/weftfc -O3 -march=x86-64-v3 -S -emit-llvm %s -o tuned.ll && FileCheck %s < tuned.ll
module intrinsics
  implicit none
contains
  ! CHECK-LABEL: define {{.*}}outer
  ! CHECK-NOT: _FortranASpread
  ! CHECK: ret void
  subroutine outer(a, b, x)
    real(8) :: a(:), b(:), x(:, :)
    x = x + spread(a, 2, size(b)) * spread(b, 1, size(a))
  end subroutine

  ! CHECK-LABEL: define {{.*}}lengths
  ! CHECK-NOT: _FortranANorm2
  ! CHECK: llvm.sqrt.v4f64
  subroutine lengths(n, p, r)
    integer :: n, i
    real(8) :: p(3, n), r(n)
    do i = 1, n
      r(i) = norm2(p(:, i))
    end do
  end subroutine
end module

program main
  use intrinsics
  use ieee_arithmetic
  implicit none
  real(8) :: p(3, 200), r(200), x(7, 5), special(6)
  real :: single(90)
  integer(1) :: bytes(2, 3)
  integer :: i, n
  character(3) :: words(2) = ['one', 'two']
  special = [0d0, -1d-300, 1d300, 3d0, ieee_value(1d0, ieee_positive_inf), -0d0]
  p = reshape([(sin(i * 1d0) * 10d0**mod(i, 7), i = 1, 600)], shape(p))
  do i = 1, 100
    p(:, i) = special([mod(i, 6) + 1, mod(i / 6, 6) + 1, mod(i / 17, 6) + 1])
  end do
  call lengths(200, p, r)
  print '(4z17)', merge(-1d0, r, r /= r)
  single = real(p(2, 111:))
  print '(8z9)', (norm2(single(:n)), norm2(single(n:1:-2)), n = 0, 90, 5), real(norm2(p(:, 101:)))

  x = 1
  call outer(p(1, 101:114:2), r(200:196:-1), x)
  call outer(r(1:0), r(1:5), x(1:0, :))
  print '(4z17)', x
  bytes = reshape([(int(i, 1), i = 1, 6)], shape(bytes))
  do n = -1, 2
    print *, spread(bytes, 1, n), spread(bytes(:, ::2), 2, n), spread(bytes, 3, n)
    print *, shape(spread(bytes, 2, n)), spread((1.0, 2.0), 1, n), spread(words, 1, n)
  end do
end program
