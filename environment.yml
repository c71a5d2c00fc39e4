# Qt, CUDA and a compiler for someone without root:
#   conda env create -f environment.yml && conda activate syncscope && scripts/run
name: syncscope
channels: [conda-forge, nodefaults]
dependencies:
  - gxx=13
  - cmake>=3.25
  - ninja
  - fmt
  - nlohmann_json
  - cli11
  - libboost-devel
  - elfutils
  - libiconv
  - zlib
  - zstd
  - libsqlite
  - gtest
  - gmock
  - qt6-main
  - qt6-charts
  - libgl-devel
  # CUDA 12 runs on drivers from 525 on, and so on more machines than 13 does.
  - cuda-version=12
  - cuda-nvcc
  - cuda-nvdisasm
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cuda-cupti-dev
  - cuda-nvtx-dev
  - libcublas-dev
