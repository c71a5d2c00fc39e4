include(GNUInstallDirs)

# It is loaded into other people's programs, which have no sanitizer's run-time library.
foreach(property COMPILE_OPTIONS LINK_OPTIONS)
  get_directory_property(options ${property})
  list(FILTER options EXCLUDE REGEX "sanitize")
  set_directory_properties(PROPERTIES ${property} "${options}")
endforeach()

syncscope_sources(sources *.cpp)
add_library(syncscope-audit MODULE ${sources})
target_include_directories(syncscope-audit PRIVATE ${PROJECT_SOURCE_DIR})
# Optimised in every build, because its time is added to the program's timers. Fortified headers
# would define the functions that it stands in for.
target_compile_options(syncscope-audit PRIVATE -O2 -fno-exceptions -U_FORTIFY_SOURCE)
set_source_files_properties(torch_operators.cpp PROPERTIES COMPILE_OPTIONS -fexceptions)
# A program may bring its own, newer C++ library, so ours must be neither loaded first nor seen.
target_link_options(syncscope-audit PRIVATE -static-libstdc++ -static-libgcc
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--gc-sections
  LINKER:-z,now LINKER:-z,nodelete)
target_link_libraries(syncscope-audit PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(syncscope-audit PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(SYNCSCOPE_HAVE_CUDA AND SYNCSCOPE_CUPTI_INCLUDE)
  target_include_directories(syncscope-audit SYSTEM PRIVATE ${SYNCSCOPE_CUPTI_INCLUDE}
                                                            ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_definitions(syncscope-audit PRIVATE
    SYNCSCOPE_CUPTI_FOLDER="${SYNCSCOPE_CUPTI_FOLDER}")
endif()

configure_file(syncscope_audit_hook.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/syncscope_audit_hook.py
               COPYONLY)
add_dependencies(syncscope-cli syncscope-audit)
if(TARGET syncscope)
  add_dependencies(syncscope syncscope-audit)
endif()

install(TARGETS syncscope-audit LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/syncscope COMPONENT cli)
install(FILES syncscope_audit_hook.py DESTINATION ${CMAKE_INSTALL_LIBDIR}/syncscope COMPONENT cli)
