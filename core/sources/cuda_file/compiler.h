#pragma once

#include <functional>
#include <memory>
#include <set>

#include "core/model/space.h"
#include "core/sources/cuda_file/compile_cache.h"
#include "core/sources/source.h"

namespace syncscope {

/// An instance such as "negate<double>" or "call solve", or with none the file as it stands.
struct CompileRequest {
  KernelSource source;
  std::string instance;
};

struct CompileSetting {
  std::string architecture;  ///< Of the device that will run it, so that a run finds it compiled.
  SourceTexts shipped;       ///< An order's files. With none, the sources are read from the disk.
  std::stop_token stop;
  std::function<void(std::size_t done, std::size_t total)> on_progress = [](std::size_t,
                                                                            std::size_t) {};
};

using CompiledFiles = std::vector<std::shared_ptr<const CompiledFile>>;

// These block, are safe on any thread, need no GPU and share one cache. Once stopped they throw a
// PointError that is `cancelled`.

/// A file for each request; one that did not compile has its `error`. Throws an InputError for
/// what no compiler saw, such as a missing file or a flag that is not allowed.
CompiledFiles compile_all(const std::vector<CompileRequest>& requests,
                          const CompileSetting& setting);

/// An axis in braces takes its first value in `space`. Throws an InputError with the compiler's
/// messages, unless only some of the instances fail.
KernelListing list_kernels(const KernelSource& source, const std::vector<std::string>& instances,
                           const CompileSetting& setting, const Space& space = {});

/// The file's own program, as the bytes of an executable. Throws InputError.
std::string build_program(const KernelSource& source, const CompileSetting& setting);

/// Its functions as a module for the user's PyTorch. Throws InputError.
std::string build_python_module(const KernelSource& source,
                                const std::vector<std::string>& functions,
                                const CompileSetting& setting);

CompileSetting compile_setting(const SourceContext& context);

/// The compiler's messages in a line, for a point's note.
std::string first_error_in(const std::string& messages);

/// Throws an InputError if the axes that are compiled in make too many.
void require_few_instances(std::size_t count, const std::set<std::string>& axes);

/// The kernels of all those that compiled, of which there must be one.
KernelListing joined_listing(const CompiledFiles& files);

/// The axes that stand in braces in a kernel's name, macros and flags. Throws an InputError for
/// one that the plan lacks.
std::set<std::string> axes_compiled_in(const KernelSource& source, const std::string& name,
                                       const Space& space);
CompileRequest request_at(KernelSource source, const std::string& name, const Coordinates& at);

/// The instances that a plan's kernels ask of one source.
std::vector<std::string> instances_asked_of(const KernelSource& source,
                                            const std::vector<KernelChoice>& kernels);

}  // namespace syncscope
