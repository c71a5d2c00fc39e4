#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/own_kernel.h"

namespace syncscope {

/// A __global__ function as the source spells it. Only here are its parameters named.
struct KernelDeclaration {
  std::string name;  ///< With its namespaces, and without template arguments.
  std::vector<KernelParameter> parameters;
  bool is_template = false;
  bool is_from_library = false;  ///< It stands in a header of the toolkit or the system.
  bool has_body = false;
};

/// Those in a source that nvcc has preprocessed for the device.
std::vector<KernelDeclaration> read_declarations(std::string_view preprocessed);

}  // namespace syncscope
