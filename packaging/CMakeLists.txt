# What is installed beside the programs and plugins: manual pages, shell completion and the manual.
find_package(Python3 3.9 REQUIRED)
set(pages ${CMAKE_CURRENT_BINARY_DIR}/weftcc.1 ${CMAKE_CURRENT_BINARY_DIR}/weft.1)
add_custom_command(OUTPUT ${pages} VERBATIM
                   DEPENDS manual.py weftcc.1.in weft.1.in weftcc weft passes_plugin front_plugin
                   COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual.py
                           --bin ${PROJECT_BINARY_DIR}/bin --pages ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(manual_pages ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION share/man/man1)

# Bash looks for completions under the name of the command.
foreach(program weft weftcc weftc++ weftfc)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
endforeach()
install(FILES completion.zsh DESTINATION share/zsh/site-functions RENAME _weft)

file(CONFIGURE OUTPUT alias.1 CONTENT ".so man1/weftcc.1\n")
foreach(program weftc++ weftfc)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/alias.1 DESTINATION share/man/man1 RENAME ${program}.1)
endforeach()

install(FILES ../LICENSE ../README.md DESTINATION share/doc/weft)
install(DIRECTORY ../docs ../examples DESTINATION share/doc/weft
        PATTERN demo.py EXCLUDE PATTERN __pycache__ EXCLUDE)
