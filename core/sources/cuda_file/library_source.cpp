#include "core/sources/cuda_file/library_source.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/errors.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/compiler_options.h"

namespace syncscope {
namespace {

// Every name has the prefix, since the user's macros reach this far.
constexpr std::string_view kLibraryPrelude = R"(#line 1 "SyncScope's entries"
#include <cstdlib>
#include <exception>
#include <string>
#include <type_traits>
#include <utility>

static cudaStream_t syncscope_stream, syncscope_for_default;

extern "C" {
unsigned __real___cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);
unsigned __wrap___cudaPushCallConfiguration(dim3 syncscope_g, dim3 syncscope_b, size_t syncscope_n, cudaStream_t syncscope_s) {
  return __real___cudaPushCallConfiguration(syncscope_g, syncscope_b, syncscope_n, syncscope_s ? syncscope_s : syncscope_for_default);
}
// The device and its context are the timers' too.
cudaError_t __wrap_cudaDeviceReset() { return cudaSuccess; }
cudaError_t __wrap_cudaSetDevice(int) { return cudaSuccess; }
void __wrap_exit(int) { std::abort(); }
}

template <class syncscope_T> struct syncscope_supply {
  static syncscope_T& from(void* syncscope_p) { return *static_cast<syncscope_T*>(syncscope_p); }
};
template <> struct syncscope_supply<cudaStream_t> {
  static cudaStream_t& from(void*) { return syncscope_stream; }
};
#ifdef CUBLAS_API_H_
template <> struct syncscope_supply<cublasHandle_t> {
  static cublasHandle_t& from(void*) {
    static cublasHandle_t syncscope_handle;
    static cudaStream_t syncscope_last;
    if (!syncscope_handle) cublasCreate_v2(&syncscope_handle);
    if (syncscope_last != syncscope_stream) cublasSetStream_v2(syncscope_handle, syncscope_last = syncscope_stream);
    return syncscope_handle;
  }
};
#endif

template <class, int, bool> struct syncscope_parameter {};
template <int, class...> __global__ void syncscope_entry() {}
template <int syncscope_I, class syncscope_R, class... syncscope_A>
void* syncscope_mark(syncscope_R (*)(syncscope_A...)) {
  return (void*)syncscope_entry<syncscope_I, syncscope_parameter<typename std::decay<syncscope_A>::type,
      (int)sizeof(syncscope_A), std::is_class<typename std::decay<syncscope_A>::type>::value>...>;
}

// A function's result counts only if it is an error of CUDA's.
struct syncscope_result { int syncscope_error; };
static syncscope_result operator,(cudaError_t syncscope_e, syncscope_result) { return {syncscope_e}; }

template <class syncscope_R, class... syncscope_A, size_t... syncscope_I>
int syncscope_apply(syncscope_R (*syncscope_f)(syncscope_A...), void** syncscope_v, std::index_sequence<syncscope_I...>) {
  return (syncscope_f(static_cast<syncscope_A>(syncscope_supply<typename std::decay<syncscope_A>::type>::from(syncscope_v[syncscope_I]))...),
          syncscope_result{0}).syncscope_error;
}

template <class syncscope_R, class... syncscope_A>
int syncscope_run(syncscope_R (*syncscope_f)(syncscope_A...), void** syncscope_v, const char** syncscope_thrown) {
  static std::string syncscope_text;
  int syncscope_error = 0;
  try {
    syncscope_error = syncscope_apply(syncscope_f, syncscope_v, std::index_sequence_for<syncscope_A...>());
  } catch (const std::exception& syncscope_e) {
    *syncscope_thrown = (syncscope_text = syncscope_e.what()).c_str();
  } catch (...) {
    *syncscope_thrown = "one of an unknown type";
  }
  const int syncscope_last = cudaGetLastError();
  return syncscope_error ? syncscope_error : syncscope_last;
}
)";

std::string entry_source(const std::string& symbol, const std::string& function,
                         const std::string& place) {
  return fmt::format(
      "#line 1 \"{2}\"\n"
      "extern \"C\" int {0}(void** syncscope_v, cudaStream_t syncscope_s, cudaStream_t "
      "syncscope_d, const char** syncscope_t) {{\n"
      "syncscope_stream = syncscope_s; syncscope_for_default = syncscope_d;\n"
      "return syncscope_run({1}, syncscope_v, syncscope_t); }}\n",
      symbol, function, place);
}

void require_function_name(std::string_view name, const char* field) {
  const auto is_in_a_name = [](char c) { return is_word_character(c) || c == ':'; };
  if (names_an_instance(name) || (!name.empty() && std::ranges::all_of(name, is_in_a_name))) return;
  throw InputError(fmt::format(
      "{}: expected the name of a function, such as \"solve\" or \"launch<float>\", but found {}.",
      field, in_quotes(name)));
}

}  // namespace

std::string library_source(const std::vector<std::string>& calls, const std::string& setup) {
  std::string text(kLibraryPrelude);
  if (!setup.empty()) require_function_name(setup, "setup");
  text += fmt::format("#line 1 \"the setup\"\nstatic void syncscope_setup() {{ {}; }}\n",
                      setup.empty() ? "" : setup + "()");
  text += entry_source("syncscope_call_setup", "syncscope_setup", "the setup");
  for (std::size_t i = 0; i < calls.size(); ++i) {
    const std::string function(function_in(calls[i]));
    require_function_name(function, "call");
    text += entry_source(entry_symbol(i), "&" + function, "the instance " + calls[i]);
    text += fmt::format("void* syncscope_mark_{0}() {{ return syncscope_mark<{0}>(&{1}); }}\n", i,
                        function);
  }
  return text;
}

std::string python_module_source(const std::vector<std::string>& functions,
                                 const std::string& setup) {
  std::string text = fmt::format(
      "#include <torch/csrc/utils/pybind.h>\nPYBIND11_MODULE({}, syncscope_m) {{\n", kPythonModule);
  if (!setup.empty()) {
    require_function_name(setup, "setup");
    text += setup + "();\n";
  }
  for (std::size_t i = 0; i < functions.size(); ++i) {
    require_function_name(functions[i], "call");
    text += fmt::format("syncscope_m.def(\"f{}\", &{});\n", i, functions[i]);
  }
  return text + "}\n";
}

}  // namespace syncscope
