#pragma once

#include <filesystem>
#include <string>

#include "core/model/expression.h"
#include "core/model/user_kernel.h"
#include "core/sources/source_files.h"

// A host function that takes torch::Tensor is built as a module of the user's PyTorch, and timed as
// a Python callable is.
namespace syncscope {

/// By the file's own text. `shipped` are an order's files.
bool is_tensor_launcher(const KernelChoice& choice, const SourceTexts& shipped = {});

/// A Python function that stands for a launcher.
struct PythonTwin {
  std::string text;
  KernelChoice choice;  ///< All but its file.
  std::vector<std::string> made_up;
};

/// The launcher is the module's function with this index. Throws InputError.
PythonTwin python_twin_of(const KernelChoice& choice, const SourceTexts& shipped,
                          const std::filesystem::path& module, std::size_t index,
                          const Vocabulary& axes);

}  // namespace syncscope
