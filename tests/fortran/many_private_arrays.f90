! Only some of a loop's private arrays move to the stack.
! RUN: %weftfc -O2 -fopenmp-simd -Wno-weft %s -o %t && sh -c "ulimit -s 64 && env -i %t"
subroutine work(n, x, k, fill)
  real :: x(n)
  real, dimension(1000), save :: a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, y
  external fill
  !$omp simd private(a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, y)
  do i = 1, n
    a = i; b = i; c = i; d = i; e = i; f = i; g = i; h = i; o = i
    p = i; q = i; r = i; s = i; t = i; u = i; v = i; w = i; y = i
    call fill(a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, y)
    x(i) = a(k) + y(k)
  end do
end

subroutine nothing(a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, y)
  real, dimension(1000) :: a, b, c, d, e, f, g, h, o, p, q, r, s, t, u, v, w, y
end

program main
  real :: x(10)
  external nothing
  call work(10, x, 3, nothing)
  if (sum(x) /= 110) stop 1
  print *, 'ok'
end
