subroutine sides(x)
  if (x < 0) then
    call left
  else
    call right
  end if
end
