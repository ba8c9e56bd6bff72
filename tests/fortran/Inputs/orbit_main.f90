program main
  real :: start(203)
  integer :: counts(203)
  start = [(i / 300.0, i = 1, 203)]
  call orbit(start, counts, 203 - command_argument_count())
  print '(16i4)', counts
end
