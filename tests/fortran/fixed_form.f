C     Fixed form: labels, GO TO, COMMON, and a continued directive.
C RUN: %fresh_folder && %plain_flang %s -o plain && ./plain > expected
C RUN: %weftfc %vector_flags -qopenmp-simd %s -o tuned 2> remarks
C RUN: ./tuned | diff - expected
C RUN: FileCheck %s < remarks
C CHECK: fixed_form.f:[[#@LINE+5]]:{{.*}} outer loop {{.*}}width: 4,
      SUBROUTINE ECHO(A, N, LAG)
      DOUBLE PRECISION A(N), X
      COMMON /LIMITS/ TOP
      NSTEPS = 0
C$OMP SIMD PRIVATE(X)
C$OMP& SAFELEN(4) REDUCTION(+:NSTEPS)
      DO 20 I = LAG + 1, N
         X = A(I - LAG) + I
   10    X = X / 2
         NSTEPS = NSTEPS + 1
         IF (X .GT. TOP) GO TO 10
         A(I) = X
   20 CONTINUE
      A(1) = NSTEPS
      END

      SUBROUTINE COUNT(A, K, N)
      DOUBLE PRECISION A(N)
      INTEGER K(N)
C CHECK: fixed_form.f:[[#@LINE+1]]:{{.*}} warning: loop not vectorized
*$OMP SIMD
      DO 10 I = 1, N
*$OMP ATOMIC
         A(K(I)) = A(K(I)) + 1
   10 CONTINUE
      END

      PROGRAM MAIN
      DOUBLE PRECISION A(99)
      INTEGER K(99)
      COMMON /LIMITS/ TOP
      DATA A /99 * 3D0/, K /99 * 7/
      TOP = 1.5
      CALL ECHO(A, 99, 4)
      CALL COUNT(A, K, 99)
      WRITE (*, '(4Z17)') A
      END
