# What scripts/make-archive builds with. The sysroot sets the oldest glibc that the archive runs on.
name: syncscope-archive
channels: [conda-forge, nodefaults]
dependencies:
  - gxx_linux-64=13
  - sysroot_linux-64=2.28
  - cmake>=3.25
  - ninja
  - patchelf
  - jq
  - xz
  - fmt
  - nlohmann_json
  - cli11
  - libboost-devel
  - elfutils
  - zlib
  - zstd
  # The builds from 100 on have no ICU, which is large and would bring in the shared C++ library.
  - libsqlite[build_number=">=100"]
  # From 6.10 on, it has the Wayland client too.
  - qt6-main>=6.10
  - qt6-charts
  - libgl-devel
  - fonts-conda-forge
  # For the licence of libfreetype6.
  - freetype
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cuda-cupti-dev
  - cuda-nvtx-dev
  - libcublas-dev
