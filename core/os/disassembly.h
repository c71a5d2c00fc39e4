#pragma once

#include <string>
#include <vector>

#include "core/model/explanation.h"

namespace syncscope {

/// A kernel's instructions with their offsets, their SASS and their PTX, by nvdisasm. Throws an
/// InputError whose text ends a sentence.
std::vector<InstructionSamples> disassemble(const std::string& cubin, const std::string& kernel);

}  // namespace syncscope
