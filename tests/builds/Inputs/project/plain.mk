CFLAGS += -fopenmp -MMD -MP
CXXFLAGS += -fopenmp -MMD -MP
FFLAGS += -fopenmp -Wall -std=legacy -ffree-line-length-none

orbit: main.o orbit_c.o orbit_cxx.o orbit_fortran.o settings.o
	$(FC) $(FFLAGS) $^ -o $@

%.o: %.f90
	$(FC) $(FFLAGS) -c $<

orbit_fortran.o: settings.o
-include *.d
