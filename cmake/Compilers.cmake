set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# For programs too, which could not share a library's precompiled header with CMake's -fPIE.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fPIC>" "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fPIC>")

# Each of these saves about 6% of a unity file's time: calls of inline functions stay direct under
# -fPIC, and GCC collects its garbage less often.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fvisibility-inlines-hidden>"
                    "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=786432>")

# For code whose speed matters little. It compiles as soon as -O0 does, and a third sooner than -O2.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
if(CMAKE_CXX_FLAGS_${build_type} MATCHES "-O[23]")
  set(SYNCSCOPE_LIGHT_OPTIMISATION -O1)
endif()

find_program(SYNCSCOPE_CCACHE ccache)
if(SYNCSCOPE_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these, ccache passes over all that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1
                                  ${SYNCSCOPE_CCACHE})
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()
if(SYNCSCOPE_CCACHE AND NOT DEFINED CMAKE_CUDA_COMPILER_LAUNCHER)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${SYNCSCOPE_CCACHE})
endif()

# Designated initialisers leave out the members that keep their defaults, by design.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(SYNCSCOPE_WERROR)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Werror>"
                      "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

# GCC 12 sees overlaps that are not there in std::string's operator+ (GCC bug 105329).
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>")
endif()

if(SYNCSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${SYNCSCOPE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # Checking every pointer takes a third of the build's time, and ASan reports a bad access itself.
  add_compile_options(-fno-sanitize=null,vptr,alignment,pointer-overflow,object-size)
  add_link_options(-fsanitize=${SYNCSCOPE_SANITIZE})
endif()

if(SYNCSCOPE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# An installed program still finds the libraries of a conda environment that it was built in.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# The sources of the calling folder and those below it.
function(syncscope_sources variable)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
  # CMake 3.31 would join these too. Apart, they keep their short names and compile side by side.
  list(FILTER found INCLUDE REGEX "\\.cu$")
  if(found)
    set_source_files_properties(${found} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
endfunction()

# Moves the sources that lie in these folders of the calling one from the list `from` to `to`.
function(syncscope_take_folders to from)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE taken ${patterns})
  list(REMOVE_ITEM ${from} ${taken})
  set(${from} ${${from}} PARENT_SCOPE)
  set(${to} ${taken} PARENT_SCOPE)
endfunction()
