#include "core/sources/cuda_file/compiler.h"

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/model/errors.h"
#include "core/sources/cuda_file/compile_cache.h"
#include "core/sources/cuda_file/compiler_options.h"
#include "core/sources/cuda_file/cpp_text.h"

namespace syncscope {
namespace {

/// For a listing with no GPU in view: the oldest that has all the arithmetic of half and bf16.
constexpr const char* kUsualArchitecture = "sm_80";

/// The file as compiled with no instances, if that holds all those that are asked for anyway.
std::optional<CompiledFile> find_with_own_instances(Compilation compilation) {
  const std::vector<std::string> instances = std::exchange(compilation.instances, {});
  std::optional<CompiledFile> plain = find_compiled(fingerprint_of(compilation));
  if (!plain) return plain;
  for (const std::string& instance : instances) {
    const std::vector<KernelInfo>& kernels = plain->listing.kernels;
    const auto found = std::ranges::find_if(kernels, [&](const KernelInfo& kernel) {
      return without_spaces(kernel.name) == without_spaces(instance);
    });
    if (found == kernels.end()) return std::nullopt;
    plain->listing.instances[instance] = found->symbol;
  }
  return plain;
}

CompiledFile compile_afresh(const Compilation& compilation, const std::string& fingerprint,
                            const std::stop_token& stop) {
  CompilerOutput output = run_nvcc(compilation, stop);
  CompiledFile compiled{read_listing(output, compilation.instances), std::move(output.cubin)};
  compiled.listing.file = compilation.source.file;
  compiled.listing.fingerprint = fingerprint;
  std::erase_if(output.headers, [&](const std::filesystem::path& header) {
    return compilation.texts.contains(header.lexically_normal());
  });
  // A save while it compiled would file the new code under the old text.
  if (compilation.is_shipped || gather_sources(compilation.source) == compilation.texts)
    keep_compiled(compiled, output.headers);
  return compiled;
}

}  // namespace

CompiledFile compile_kernels(const KernelSource& source, std::vector<std::string> instances,
                             const std::string& architecture, const SourceTexts& shipped,
                             const std::stop_token& stop) try {
  std::ranges::sort(instances);
  instances.erase(std::unique(instances.begin(), instances.end()), instances.end());
  Compilation compilation{.source = anchored(source, "."),
                          .instances = std::move(instances),
                          .texts = shipped.empty() ? gather_sources(source) : shipped,
                          .is_shipped = !shipped.empty()};
  compilation.source.flags =
      checked_flags(source.flags, architecture.empty() ? kUsualArchitecture : architecture);
  compilation.nvcc = find_nvcc();
  const std::string fingerprint = fingerprint_of(compilation);
  std::optional<CompiledFile> kept = find_compiled(fingerprint);
  if (!kept && !compilation.instances.empty()) kept = find_with_own_instances(compilation);
  return kept ? *std::move(kept) : compile_afresh(compilation, fingerprint, stop);
} catch (const std::system_error& error) {
  throw InputError("Cannot compile " + source.file + ": " + error.what() + ".");
}

KernelListing list_kernels(const KernelSource& source, const std::vector<std::string>& instances,
                           const std::stop_token& stop, const std::string& architecture) {
  return compile_kernels(source, instances, architecture, {}, stop).listing;
}

std::vector<std::string> instances_asked_of(const KernelSource& source,
                                            const std::vector<KernelChoice>& kernels) {
  std::vector<std::string> instances;
  for (const KernelChoice& kernel : kernels) {
    if (kernel.source == source && names_an_instance(kernel.name)) instances.push_back(kernel.name);
  }
  return instances;
}

}  // namespace syncscope
