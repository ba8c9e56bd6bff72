! An array that its own procedure never frees stays on the heap, since a callee may do so.
! RUN: %weftfc -O2 %s -o %t && %t
subroutine run(n, step)
  interface
    subroutine step(a)
      real, allocatable :: a(:)
    end
  end interface
  real, allocatable :: a(:)
  allocate (a(n))
  a = 1
  do
    call step(a)
  end do
end

subroutine grow(a)
  real, allocatable :: a(:)
  a = [a, 1.]
  if (size(a) > 20) then
    print *, 'ok'
    stop
  end if
end

program main
  interface
    subroutine grow(a)
      real, allocatable :: a(:)
    end
  end interface
  call run(3, grow)
end
