! Gas dynamics: the time step that the fastest wave allows.
subroutine stable_time_step(nx, ny, u, sound, dx, dt) bind(c)
  implicit none
  integer, value :: nx, ny
  real(8), intent(in) :: u(nx, ny), sound(nx, ny)
  real(8), value :: dx
  real(8), intent(out) :: dt
  dt = 0.8d0 * dx / maxval(abs(u) + sound)
end subroutine
