#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "core/model/own_kernel.h"
#include "core/sources/cuda_file/source_files.h"

namespace syncscope {

struct CompiledFile {
  KernelListing listing;
  std::string cubin;
};

// These block, are safe on any thread, need no GPU and share one cache. They throw an InputError
// with the compiler's messages, or once stopped a PointError that is `cancelled`.

/// `instances` are names such as "negate<double>". With the `architecture` of the device that will
/// run it, the run finds the file compiled.
KernelListing list_kernels(const KernelSource& source, const std::vector<std::string>& instances,
                           const std::stop_token& stop, const std::string& architecture = {});

/// `shipped` are an order's files. With none, the sources are read from the disk.
CompiledFile compile_kernels(const KernelSource& source, std::vector<std::string> instances,
                             const std::string& architecture, const SourceTexts& shipped,
                             const std::stop_token& stop);

/// The instances that a plan's kernels ask of one source.
std::vector<std::string> instances_asked_of(const KernelSource& source,
                                            const std::vector<KernelChoice>& kernels);

}  // namespace syncscope
