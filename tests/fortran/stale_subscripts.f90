! Two loads of a subscript or a descriptor differ, if it has changed between them.
! RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
! RUN: %weftfc %vector_flags %s -o tuned && ./tuned | diff - expected
subroutine next(k)
  k = k + 1
end
subroutine section(a, k, n)
  integer :: a(10)
  old: block
    integer :: j
    j = k
    call next(k)
    a(k:k+n-1) = a(j:j+n-1) * 2
  end block old
end
subroutine masked(a, k, n)
  integer :: a(10)
  j = k
  call next(k)
  where (a(j:j+n-1) > 2) a(k:k+n-1) = a(j:j+n-1) * 2
end
subroutine each(a, k, n)
  integer :: a(10)
  j = k
  call next(k)
  forall (i = 0:n-1) a(k+i) = a(j+i) * 2
end
subroutine moved(p, a)
  integer, pointer :: p(:), old(:)
  integer, target :: a(10)
  old => p
  call slide(p)
  p(:) = old * 2
contains
  subroutine slide(p)
    integer, pointer :: p(:)
    p => a(2:9)
  end
end
program stale
  interface
    subroutine moved(p, a)
      integer, pointer :: p(:)
      integer, target :: a(10)
    end
  end interface
  integer, target :: a(10)
  integer, pointer :: p(:)
  a = [(i, i = 1, 10)]; k = 1; call section(a, k, 8); print '(a,10(1x,i0))', 'section', a
  a = [(i, i = 1, 10)]; k = 1; call masked(a, k, 8); print '(a,10(1x,i0))', 'where  ', a
  a = [(i, i = 1, 10)]; k = 1; call each(a, k, 8); print '(a,10(1x,i0))', 'forall ', a
  a = [(i, i = 1, 10)]; p => a(1:8); call moved(p, a); print '(a,10(1x,i0))', 'pointer', a
end
