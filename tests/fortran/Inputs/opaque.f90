! Procedures that the loops cannot inline.
subroutine halve(x, y)
  y = x / 2
end

real function blend(i, x, y)
  blend = i + x - y / 4
end
