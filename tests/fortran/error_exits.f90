! A loop with a `stop` runs in rounds, whose code flang must be able to assemble.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned && ./tuned | diff - expected
! RUN: %weftfc %vector_flags %s -S -o - | FileCheck %s
subroutine pressures(n, density, energy, pressure)
  integer :: n, i, step
  real :: density(n), energy(n), pressure(n), heat
  ! CHECK: rolq
  do i = 1, n
    heat = energy(i)
    do step = 1, 20
      heat = heat / (density(i) + heat * heat) + 1
    end do
    if (heat <= 0) stop 'no heat'
    pressure(i) = 0.4 * density(i) * heat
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
