# The command line with all that it needs but glibc, to be unpacked anywhere.

# A user's code is loaded into the program, and may need a newer C++ library than ours.
target_link_options(syncscope-cli PRIVATE -static-libstdc++ -static-libgcc)
target_link_options(syncscope-python PRIVATE -static-libgcc)
target_link_options(syncscope-capture PRIVATE -static-libgcc)
set(bundled ${CMAKE_INSTALL_LIBDIR}/syncscope)

if(POLICY CMP0207)
  install(CODE "cmake_policy(SET CMP0207 NEW)" COMPONENT cli)
endif()
install(TARGETS syncscope-cli COMPONENT cli RUNTIME_DEPENDENCY_SET libraries)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION ${bundled} COMPONENT cli
        DIRECTORIES ${CMAKE_PREFIX_PATH}/lib
        PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")

# Conda's compiler writes its own folder into each program, to be searched on any machine.
find_program(SYNCSCOPE_PATCHELF patchelf REQUIRED)
string(CONFIGURE [[
  execute_process(COMMAND "@SYNCSCOPE_PATCHELF@" --set-rpath "$ORIGIN/../@bundled@"
                  "${CMAKE_INSTALL_PREFIX}/bin/syncscope-cli" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "@SYNCSCOPE_PATCHELF@" --set-rpath "$ORIGIN/../.."
                  "${CMAKE_INSTALL_PREFIX}/@SYNCSCOPE_PACKAGE_FOLDER@/libsyncscope-python.so" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "@SYNCSCOPE_PATCHELF@" --set-rpath "$ORIGIN"
                  "${CMAKE_INSTALL_PREFIX}/@bundled@/libsyncscope-capture.so" COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND "@SYNCSCOPE_PATCHELF@" --remove-rpath
                  "${CMAKE_INSTALL_PREFIX}/@bundled@/libsyncscope-audit.so" COMMAND_ERROR_IS_FATAL ANY)
]] relocate @ONLY)
install(CODE "${relocate}" COMPONENT cli)
install(FILES packaging/archive-libraries.txt DESTINATION ${share}/doc/syncscope-cli COMPONENT cli)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME syncscope-${PROJECT_VERSION}-cuda${CUDAToolkit_VERSION_MAJOR}-x86_64)
include(CPack)
