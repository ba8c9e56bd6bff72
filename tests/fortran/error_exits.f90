! A loop with a `stop` runs in rounds, whose code flang must be able to assemble.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned 2>&1 | FileCheck %s
! RUN: ./tuned | diff - expected
subroutine pressures(n, density, energy, pressure)
  integer :: n, i
  real :: density(n), energy(n), pressure(n), heat
  ! CHECK: error_exits.f90:[[@LINE+1]]:{{.*}} vectorized loop
  do i = 1, n
    if (density(i) <= 0) stop 'no matter'
    heat = energy(i) / density(i)
    pressure(i) = 0.4 * density(i) * heat / (1 + heat * heat) + 1 / (2 + heat)
  end do
end

program main
  integer, volatile :: n = 500
  real :: density(500), energy(500), pressure(500)
  density = [(1 + mod(i, 7), i = 1, 500)]
  energy = [(mod(i, 11), i = 1, 500)]
  call pressures((n), density, energy, pressure)
  print *, pressure(::50)
end
