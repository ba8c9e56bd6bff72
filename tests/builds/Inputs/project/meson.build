project('orbit', 'c', 'cpp', 'fortran', default_options: ['buildtype=release', 'warning_level=2'])

in_c = static_library('in_c', 'orbit_c.c', 'orbit_cxx.cpp', dependencies: dependency('openmp'))
in_fortran = shared_library('in_fortran', 'settings.f90', 'orbit_fortran.f90',
                            dependencies: dependency('openmp', language: 'fortran'))
executable('orbit', 'main.f90', link_with: [in_c, in_fortran])
