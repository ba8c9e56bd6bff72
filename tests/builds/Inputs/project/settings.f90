module settings
  integer :: limit = 200
end
