#pragma once

#include "core/model/user_kernel.h"
#include "core/sources/cuda_file/declarations.h"

namespace syncscope {

/// Takes the markers of a library's entries out of its kernels, and gives the functions that were
/// asked for in `calls`, with their types resolved. Their parameters have no names yet.
std::vector<KernelInfo> take_entries(std::vector<KernelInfo>& kernels,
                                     const std::vector<std::string>& calls);

/// The functions that give the GPU work, in the order of the source. Each of `entries` stands in
/// the place of its declaration.
std::vector<KernelInfo> list_functions(const Declarations& declared,
                                       std::vector<KernelInfo> entries);

void mark_what_main_uses(KernelListing& listing, const Declarations& declared);

/// Throws InputError.
const KernelInfo& find_function(const KernelListing& listing, const std::string& name);

/// The function that launches a kernel and the fewest others. Null if there is none that can be
/// called.
const KernelInfo* launcher_of(const KernelInfo& kernel, const KernelListing& listing);

/// Whether it takes PyTorch tensors, so that only the user's PyTorch can call it.
bool takes_tensors(const KernelInfo& function);
/// Whether --call can supply all its arguments unaided.
bool can_be_called(const KernelInfo& function);

/// "--call gemm --axis M=256 --axis N=256 --axis K=256", for a function that can be called.
std::string flags_to_call(const KernelInfo& function);
/// Those that time a kernel or a function as its file launches it. Empty if there are none.
std::string flags_for_real_launch(const KernelInfo& kernel, const KernelListing& listing);
/// The whole command, with what it takes to compile the file.
std::string sweep_command(const KernelSource& source, const std::string& flags);

}  // namespace syncscope
