# Sets SYNCSCOPE_HAVE_CUDA, and enables the language when a toolkit is there.
set(SYNCSCOPE_HAVE_CUDA OFF CACHE INTERNAL "")
if(NOT SYNCSCOPE_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(SYNCSCOPE_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin
               PATHS /usr/local/cuda /opt/cuda)
  if(NOT SYNCSCOPE_NVCC)
    message(STATUS "No CUDA toolkit found: building for the CPU queue only")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${SYNCSCOPE_NVCC} CACHE FILEPATH "The CUDA compiler")
endif()

# Turing, Ampere with Ada, and Hopper; newer cards compile the PTX when they first run it.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES 75 80-real 90-real CACHE STRING "GPU architectures to build for")
endif()
set(CMAKE_CUDA_STANDARD 17)
enable_language(CUDA)

find_package(CUDAToolkit REQUIRED)
if(CUDAToolkit_VERSION VERSION_LESS 12)
  message(WARNING "CUDA ${CUDAToolkit_VERSION} is older than 12: building for the CPU queue only")
  return()
endif()
set(SYNCSCOPE_HAVE_CUDA ON CACHE INTERNAL "")

# CMake's own "all-major" knows only the toolkits that are older than it, so nvcc is asked.
if(SYNCSCOPE_EVERY_GPU)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-arch OUTPUT_VARIABLE known
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" known "${known}")
  list(SORT known COMPARE NATURAL)
  list(GET known 0 oldest)
  list(FILTER known INCLUDE REGEX "0$|^${oldest}$")
  list(POP_BACK known newest)
  list(TRANSFORM known APPEND -real)
  # The newest also as PTX, for cards that come later.
  set(CMAKE_CUDA_ARCHITECTURES ${known} ${newest})
endif()

# Only the headers: the library is loaded at run time, and may be missing there.
find_path(SYNCSCOPE_CUPTI_INCLUDE cupti.h
          HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include)
