#include "core/trace/libraries.h"

#include <algorithm>

#include "core/model/names.h"

namespace syncscope::trace {
namespace {

using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view name, Names names) { return std::ranges::count(names, name) > 0; }

/// "python" for "python3.12".
std::string_view without_version(std::string_view name) {
  return name.substr(0, name.find_last_not_of("0123456789.") + 1);
}

/// "libgomp" for "/opt/libgomp-a34b3233.so.1". Empty for what is no shared library.
std::string_view library_stem(std::string_view path) {
  const std::string_view file = last_part(path);
  if (!file.ends_with(".so") && !has_piece(file, {".so."})) return {};
  return file.substr(0, file.find_first_of(".-"));
}

/// Whether the path has these two folders in this order, whatever their versions.
bool has_folders(std::string_view path, Names outer, Names inner) {
  bool is_within = false;
  for (const std::string_view folder : split(path.substr(0, path.rfind('/') + 1), '/')) {
    if (is_within && is_one_of(without_version(folder), inner)) return true;
    is_within = is_within || is_one_of(without_version(folder), outer);
  }
  return false;
}

/// "torch/cuda/streams.py" for a file of an installed package, whatever its folders are called.
std::string_view path_in_packages(std::string_view path) {
  for (const std::string_view folder : {"-packages/", "/lib/python3", "/lib64/python3"}) {
    if (const std::size_t at = path.rfind(folder); at != path.npos)
      return path.substr(path.find('/', at + folder.size() - 1) + 1);
  }
  return path;
}

/// torch.compile names its files by a hash, and torch.fx numbers its own.
bool is_generated_script(std::string_view path) {
  constexpr std::size_t kHashedLength = 55;
  const std::string_view file = last_part(path);
  return path.starts_with("<eval_with_key>") ||
         (file.size() == kHashedLength && file.starts_with('c') &&
          path.substr(0, path.size() - file.size())
              .ends_with(std::string(file.substr(1, 2)) + '/'));
}

bool is_in_package(const ProcessTrace& process, const Frame& frame, Names packages) {
  const std::string_view path = path_in_packages(process.names[frame.file]);
  return frame.module == 0 && is_library_frame(process, frame) &&
         std::ranges::any_of(packages, [&](auto package) { return path.starts_with(package); });
}

}  // namespace

bool has_piece(std::string_view text, Names pieces) {
  return std::ranges::any_of(pieces, [&](auto piece) { return text.find(piece) != text.npos; });
}

std::string_view last_part(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool is_cuda_module(std::string_view path) {
  return is_one_of(library_stem(path),
                   {"libcuda", "libcudart", "libcupti", "libnvidia", "libsyncscope"});
}

bool is_interpreter(std::string_view path) {
  return without_version(last_part(path)) == "python" ||
         without_version(library_stem(path)) == "libpython";
}

bool passes_on_reads(std::string_view path) {
  return is_one_of(library_stem(path), {"libc", "libstdc++", "libc++", "libgomp", "libomp",
                                        "libiomp5", "libgfortran", "libnvf", "libboost_chrono",
                                        "libboost_timer", "libasan", "libtsan", "libmpi"}) ||
         last_part(path).starts_with("libopen-pal.");
}

bool is_installed_package(std::string_view path) {
  return has_piece(path, {"/site-packages/", "/dist-packages/", "/lib/python3/", "/lib/python3.",
                          "/lib64/python3."});
}

bool is_system_header(std::string_view path) {
  const bool is_in_toolkit = path.starts_with("/usr/local/cuda") || path.starts_with("/opt/cuda");
  return path.starts_with("/usr/include/") || (is_in_toolkit && has_piece(path, {"/include/"})) ||
         has_piece(path, {"/include/c++/", "/include/cuda/std/", "/include/cuda/__",
                          "/include/crt/", "/include/thrust/", "/include/cub/", "/include/cccl/",
                          "/targets/x86_64-linux/include/", "/bin/../include/"}) ||
         is_one_of(last_part(path), {"cuda_runtime.h", "cuda_runtime_api.h"});
}

bool is_library_module(std::string_view path) {
  if (is_interpreter(path) || is_cuda_module(path) || passes_on_reads(path)) return true;
  const std::string_view stem = library_stem(path);
  if (stem.empty()) return false;
  // clang-format off
  const bool is_known = is_one_of(stem, {
      "libtorch", "libtorch_cpu", "libtorch_cuda", "libtorch_cuda_linalg", "libtorch_python",
      "libc10", "libc10_cuda", "libcublas", "libcublasLt", "libcudnn", "libcudnn_adv", "libcudnn_cnn",
      "libcudnn_ops", "libcudnn_graph", "libcudnn_heuristic", "libcudnn_engines_precompiled",
      "libcudnn_engines_runtime_compiled", "libcudnn_cnn_infer", "libcudnn_cnn_train",
      "libcudnn_ops_infer", "libcudnn_ops_train", "libcufft", "libcusolver", "libcusparse",
      "libcusparseLt", "libcurand", "libcutensor", "libnccl", "libnvrtc", "libnvJitLink", "libnvinfer",
      "libnvinfer_plugin", "libtbb", "libtbbmalloc", "libopenblas", "libopenblasp", "libjemalloc",
      "libtcmalloc", "libtcmalloc_minimal", "libffi"});
  // clang-format on
  const auto lies_in = [&](std::string_view folder) { return path.starts_with(folder); };
  return is_known || is_installed_package(path) ||
         std::ranges::any_of(Names{"/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/",
                                   "/usr/local/cuda/", "/usr/local/cuda-"},
                             lies_in) ||
         has_folders(
             path,
             {"conda", ".conda", "anaconda", "miniconda", "miniforge", "mambaforge", "micromamba"},
             {"lib"});
}

bool is_library_frame(const ProcessTrace& process, const Frame& frame) {
  const std::string& file = process.names[frame.file];
  if (frame.module == 0) {
    return file.empty() || file.starts_with("<frozen") || file == "<timeit-src>" ||
           is_installed_package(file) || is_generated_script(file) ||
           has_piece(file, {"/syncscope-audit-"});
  }
  if (is_library_module(process.names[frame.module]) || is_system_header(file)) return true;
  const std::string& function = process.names[frame.function];
  return file.empty() && (function.starts_with("std::") || function == "_start");
}

bool is_timing_frame(const ProcessTrace& process, const Frame& frame) {
  const std::string name = lower_case(path_in_packages(process.names[frame.file])) + " " +
                           lower_case(process.names[frame.function]);
  return frame.module == 0 && is_library_frame(process, frame) &&
         has_piece(name, {"bench", "timeit", "timer", "timing", "stopwatch", "tictoc"});
}

bool is_progress_bar_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame, {"tqdm/"});
}

bool is_autotuner_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame, {""}) &&
         has_piece(last_part(process.names[frame.file]), {"autotun"});
}

bool is_compiler_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame,
                       {"torch/_dynamo/", "torch/_inductor/", "triton/compiler/", "numba/core/",
                        "numba_cuda/", "jax/_src/"});
}

bool is_compiling_frame(const ProcessTrace& process, const Frame& frame) {
  return (is_autotuner_frame(process, frame) &&
          has_piece(process.names[frame.function], {"bench"})) ||
         is_in_package(
             process, frame,
             {"torch/_dynamo/convert_frame", "torch/_inductor/graph.py",
              "torch/_inductor/runtime/benchmarking", "triton/compiler/code", "jax/_src/compiler",
              "jax/_src/interpreters/mlir", "numba/core/compiler", "cupy/cuda/compiler"});
}

bool is_tracing_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame,
                       {"jax/_src/interpreters/partial_eval", "torch/fx/_symbolic_trace",
                        "torch/jit/_trace", "tensorflow/python/framework/func_graph"});
}

bool is_profiler_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame,
                       {"torch/autograd/profiler.py", "torch/profiler/", "jax/_src/profiler"});
}

bool is_loader_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame,
                       {"torch/utils/data/", "tensorflow/python/data/", "nvidia/dali/", "grain/"});
}

bool is_waiting_frame(const ProcessTrace& process, const Frame& frame) {
  return is_in_package(process, frame, {"jax/"}) &&
         has_piece(process.names[frame.function], {"_value", "block", "__array__"}) &&
         is_one_of(last_part(process.names[frame.file]), {"array.py", "api.py"});
}

std::string package_of(const ProcessTrace& process, const Frame& frame) {
  if (frame.module != 0) return std::string(library_stem(process.names[frame.module]));
  const std::string_view path = path_in_packages(process.names[frame.file]);
  return std::string(path.substr(0, path.find_first_of("/.")));
}

}  // namespace syncscope::trace
