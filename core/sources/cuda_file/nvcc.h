#pragma once

#include <filesystem>
#include <memory>
#include <stop_token>

#include "core/model/errors.h"
#include "core/sources/cuda_file/kernel_listing.h"
#include "core/sources/source_files.h"

namespace syncscope {

/// Throws InputError.
std::filesystem::path find_nvcc();

/// One compilation, with nothing left open.
struct Compilation {
  std::filesystem::path nvcc;
  KernelSource source;  ///< With absolute paths and checked flags.
  std::vector<std::string> instances;
  std::shared_ptr<const SourceTexts> texts;  ///< Of the file and its headers.
  bool is_shipped = false;  ///< They came from another machine, so the disk does not have them.
  bool is_library = false;  ///< Its instances are calls of host functions.
  /// For one that is built as a library is, but linked as something else.
  enum class Whole { none, program, python_module } whole = Whole::none;
};

/// nvcc ran, and refused the code.
struct CompileError : InputError {
  CompileError(const std::string& readable, std::string all)
      : InputError(readable), messages(std::move(all)) {}

  std::string messages;  ///< As nvcc printed them.
};

/// Compiles in a temporary folder. Throws a CompileError, an InputError for options that it cannot
/// use, or the PointError of a stop.
CompilerOutput run_nvcc(const Compilation& compilation, const std::stop_token& stop);

}  // namespace syncscope
