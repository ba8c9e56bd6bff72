AM_CFLAGS = $(OPENMP_CFLAGS)
AM_CXXFLAGS = $(OPENMP_CFLAGS)
AM_FCFLAGS = $(OPENMP_FCFLAGS)

noinst_LTLIBRARIES = libsettings.la
libsettings_la_SOURCES = settings.f90

lib_LTLIBRARIES = libin_c.la libin_fortran.la
libin_c_la_SOURCES = orbit_c.c orbit_cxx.cpp
libin_fortran_la_SOURCES = orbit_fortran.f90
libin_fortran_la_LIBADD = libsettings.la
orbit_fortran.lo: settings.lo

bin_PROGRAMS = orbit
orbit_SOURCES = main.f90
orbit_LDADD = libin_c.la libin_fortran.la
