#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/user_kernel.h"
#include "core/sources/source_files.h"

namespace syncscope {

/// A function as the source spells it. Only here are its parameters named.
struct KernelDeclaration {
  std::string name;  ///< With its namespaces, and without template arguments.
  std::vector<KernelParameter> parameters;
  bool is_template = false;
  std::vector<KernelParameter> template_parameters;  ///< A default is its `preset`.
  bool is_from_library = false;  ///< It stands in a header of the toolkit or the system.
  bool has_body = false;
  std::set<std::string_view> mentions;  ///< The words in a host function's body.
  std::set<std::string_view> assigns;   ///< Those of them that it sets, or takes the address of.
};

struct Declarations {
  std::vector<KernelDeclaration> kernels;
  std::vector<KernelDeclaration> functions;      ///< The user's own, that the host can call.
  std::map<std::string, std::string> constants;  ///< The type of an element of each __constant__.
  std::set<std::string> globals;  ///< The user's host variables that have no initialiser.
};

/// Those in a source that nvcc has preprocessed for the device. They refer to its text.
Declarations read_declarations(std::string_view preprocessed);

/// A host function as the source's own text declares it, which takes no compiler. None for a
/// kernel, or if its files cannot be read. `shipped` are an order's files.
std::optional<KernelInfo> host_function_in(const KernelSource& source, std::string_view name,
                                           const SourceTexts& shipped = {});

/// The same for a template's parameters, which may be a kernel's. None if they cannot be read.
std::vector<KernelParameter> template_parameters_in(const KernelSource& source,
                                                    std::string_view name);

}  // namespace syncscope
