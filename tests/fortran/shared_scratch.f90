! Lanes run across the lines of solvers whose scratch is in a module, a COMMON block or an automatic
! array, and leave it as the source does.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s < remarks
! RUN: %release_bin/weftfc %vector_flags -O3 %s -o tuned 2> remarks && ./tuned | diff - expected
! RUN: FileCheck %s < remarks

module solvers
  implicit none
  real(8), allocatable :: bands(:,:)
contains
  subroutine sweep_z(nx, nz, u)
    integer :: nx, nz, i, k
    real(8) :: u(nx,nz)
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized outer loop
    do i = 1, nx
      do k = 1, nz
        bands(k,1) = 4 + u(i,k)
        bands(k,2) = u(i,k) / 2
      end do
      do k = 2, nz
        bands(k,1) = bands(k,1) - bands(k-1,2) / bands(k-1,1)
      end do
      do k = nz - 1, 1, -1
        u(i,k) = (u(i,k) - bands(k,2) * u(i,k+1)) / bands(k,1)
      end do
    end do
  end subroutine

  subroutine block_lines(nx, ny, u)
    integer :: nx, ny, i, j, r, c
    real(8) :: u(2,nx,ny), lhs(2,2,3,40), pivot
    common /work/ lhs, pivot
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized outer loop
    do j = 1, ny
      do i = 1, nx
        do c = 1, 2
          do r = 1, 2
            lhs(r,c,1,i) = u(r,i,j) / 8
            lhs(r,c,2,i) = 4 + u(c,i,j)
          end do
        end do
      end do
      do i = 2, nx
        pivot = 1 / lhs(1,1,2,i-1)
        lhs(:,:,2,i) = lhs(:,:,2,i) - lhs(:,:,1,i) * lhs(:,:,2,i-1) * pivot
      end do
      do i = nx - 1, 1, -1
        u(:,i,j) = (u(:,i,j) - lhs(:,1,1,i) * u(1,i+1,j)) / lhs(2,2,2,i)
      end do
    end do
  end subroutine

  subroutine columns(nx, nz, t)
    integer :: nx, nz, i, k
    real(8) :: t(nx,nz), flux(0:nz), depth(nz)
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized outer loop
    do i = 1, nx
      flux = 0
      do k = 1, nz
        if (t(i,k) > 0.5d0) then
          depth(k) = 1 / (1 + t(i,k))
        else
          depth(k) = t(i,k)**2
        end if
      end do
      do k = nz, 1, -1
        flux(k-1) = flux(k) * (1 - depth(k)) + depth(k)
      end do
      do k = 1, nz
        t(i,k) = t(i,k) + (flux(k-1) - flux(k)) / (1 + depth(k))
      end do
    end do
  end subroutine

  ! At -O3 flang gives each inner loop a version for contiguous arrays.
  subroutine assumed_shape(r, gam)
    real(8) :: r(:,:), gam(:)
    integer :: i, k
    ! CHECK-DAG: :[[@LINE+1]]:{{.*}} vectorized outer loop
    do i = 1, size(r, 1)
      do k = 1, size(r, 2)
        gam(k) = 1 / (3 + r(i,k))
      end do
      do k = size(r, 2) - 1, 1, -1
        r(i,k) = r(i,k) - gam(k+1) * r(i,k+1)
      end do
    end do
  end subroutine
end module

program main
  use solvers
  implicit none
  real(8) :: u(2 * 40 * 40), v(40,40), gam(80), lhs(2,2,3,40), pivot
  common /work/ lhs, pivot
  integer, parameter :: sizes(6) = [0, 1, 2, 8, 19, 40]
  integer :: a, b, i
  allocate(bands(-1:44,2))
  do a = 1, size(sizes)
    do b = 1, size(sizes)
      u = [(mod(i * 7919, 101) / 101d0, i = 1, size(u))]
      bands = -1; lhs = -2; pivot = -3
      call sweep_z(sizes(a), sizes(b), u)
      call block_lines(sizes(a), sizes(b), u)
      call columns(sizes(a), sizes(b), u)
      v = reshape(u, shape(v)); gam = -4
      call assumed_shape(v(:sizes(a),:sizes(b)), gam)
      call assumed_shape(v(:sizes(a),:sizes(b)), gam(::2))
      call assumed_shape(v(:sizes(a):2,:sizes(b)), gam(30:))
      print *, hash([v]), hash(gam)
      print *, hash(u), hash([bands]), hash([lhs]), pivot
    end do
  end do
contains
  integer(8) function hash(values)
    real(8) :: values(:)
    integer :: k
    hash = 0
    do k = 1, size(values)
      hash = ieor(ishftc(hash, 7), transfer(values(k), hash))
    end do
  end function
end program
