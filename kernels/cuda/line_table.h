#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "core/model/explanation.h"

namespace syncscope {

struct CodeAddress {
  std::uint64_t cubin = 0;  ///< As keep_cubin names it.
  std::string function;
  std::uint64_t offset = 0;

  bool operator<(const CodeAddress& other) const {
    return std::tie(cubin, function, offset) < std::tie(other.cubin, other.function, other.offset);
  }
};

/// By address, and then samples by what the warp waited for, or work by its kind of Excess.
using AddressCounts = std::map<CodeAddress, std::map<std::string, double>>;

double count_of(const AddressCounts& samples);

/// Gives the id that its samples will have. It is kept for as long as the process lives.
/// Throws `unsupported`.
std::uint64_t keep_cubin(std::string_view cubin);

/// The most samples first. It needs no GPU. Throws `unsupported` if they are too few, or
/// most have no line, and then `excess` is not called.
std::vector<LineSamples> lines_of(const AddressCounts& samples,
                                  const std::function<AddressCounts()>& excess = {});

/// The SASS of the kernel that has the most samples. None if they are too few. Throws `unsupported`
/// if it cannot be disassembled.
std::vector<InstructionSamples> instructions_of(const AddressCounts& samples);

}  // namespace syncscope
