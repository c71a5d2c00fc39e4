# The Python package, with the command line and the libraries that a system may lack inside it.
set(bundled ${CMAKE_INSTALL_LIBDIR}/syncscope)
set_target_properties(syncscope-cli PROPERTIES INSTALL_RPATH $ORIGIN/../${bundled})
set_target_properties(syncscope-python PROPERTIES INSTALL_RPATH $ORIGIN/${bundled})
set(linked syncscope-cli syncscope-python)
if(TARGET syncscope-capture)
  set_target_properties(syncscope-capture PROPERTIES INSTALL_RPATH $ORIGIN)
  list(APPEND linked syncscope-capture)
endif()
foreach(target ${linked})
  # The older kind of search path also serves the libraries' own libraries.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endforeach()

if(POLICY CMP0207)
  install(CODE "cmake_policy(SET CMP0207 NEW)" COMPONENT cli)
endif()
install(TARGETS syncscope-cli COMPONENT cli RUNTIME_DEPENDENCY_SET libraries)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${bundled} COMPONENT cli
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so")
install(FILES packaging/wheel-libraries.txt DESTINATION ${bundled} COMPONENT cli)
