C     XFOIL's viscous polar of a NACA 4412, without its menus and plots.
      PROGRAM POLAR
      INCLUDE 'XFOIL.INC'
      CALL INIT
      NPAN = 240
      CALL NACA(4412)
      LVISC = .TRUE.
      LALFA = .TRUE.
      REINF1 = 1.0E6
      QINF = 1.0
      OPEN(20, FILE='polar.txt')
      DO ISTEP = 0, 12
        ADEG = 0.5*ISTEP
        ALFA = DTOR*ADEG
        CALL SPECAL
        LWAKE = .FALSE.
        LVCONV = .FALSE.
        CALL VISCAL(40)
        IF (.NOT. LVCONV) STOP 1
        WRITE(20, '(4ES25.16)') ADEG, CL, CD, CM
      END DO
      END

C     INIT calls these two of the library for plots.
      SUBROUTINE PLINITIALIZE
      END

      SUBROUTINE COLORSPECTRUMHUES(NCOLOR, HUES)
      CHARACTER*(*) HUES
      END
