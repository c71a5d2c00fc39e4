#include "core/sources/cuda_file/tensor_launcher.h"

#include <fmt/format.h>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/declarations.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/library_source.h"
#include "core/sources/cuda_file/value_type.h"

namespace syncscope {
namespace {

// None of the user's text but identifiers goes into it. The module's path is in hexadecimal.
constexpr std::string_view kTwinSource = R"(import importlib.util
import os

import torch

_spec = importlib.util.spec_from_file_location("{module}", os.fsdecode(bytes.fromhex("{path:02x}")))
_module = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(_module)
_launcher = _module.f{index}


def _made(dtype, *shape):
    shape = [int(side) for side in shape]
    if dtype.is_floating_point:
        return (2 * torch.rand(shape, device="cuda") - 1).to(dtype)
    return torch.randint(min(*shape, 127), shape, device="cuda").to(dtype)


def {name}({parameters}):
    {body}
)";

std::string torch_type_of(const std::string& key, const std::string& name) {
  static const std::map<std::string, std::string> aliases{
      {"", "float32"}, {"bf16", "bfloat16"}, {"long", "int64"}, {"int", "int32"}};
  const std::vector<std::string> known{"float",   "half",    "double",   "float32",
                                       "float16", "float64", "bfloat16", "int32",
                                       "int64",   "int8",    "uint8",    "bool"};
  if (aliases.contains(name)) return aliases.at(name);
  if (std::ranges::count(known, name) == 0) reject_name("argument " + key, name, known);
  return name;
}

/// Makes each argument of a launcher from numbers, which the twin takes as its parameters.
class MadeArguments {
 public:
  MadeArguments(const KernelChoice& choice, const KernelInfo& function, const Vocabulary& axes) {
    const KernelChoice guessed = with_guesses(choice, function, axes);
    for (const auto& [key, text] : guessed.arguments) {
      if (std::ranges::count(function.parameters, key, &KernelParameter::name) == 0 &&
          !text.empty())
        throw InputError(fmt::format("arguments: {} is not a parameter of {}.", in_quotes(key),
                                     signature_of(function)));
    }
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      const KernelParameter& parameter = function.parameters[i];
      const std::string key = argument_key(function, i);
      if (takes_tensors({.parameters = {parameter}})) {
        add_tensor(key, given_text(choice, function, i));
        continue;
      }
      const ValueType type = value_type_of(parameter);
      if (type.pointers > 0 || !type.scalar || type.lanes > 1)
        throw InputError(fmt::format(
            "argument {}: SyncScope cannot create a {}. Make all the arguments in a Python "
            "function, and name it with --inputs FILE.py:FUNCTION.",
            key, parameter.type));
      const char* const cast = type.is_integer() ? "int" : is_real(*type.scalar) ? "float" : "bool";
      values.push_back(fmt::format("{}({})", cast, number(guessed.arguments.at(key))));
    }
  }

  std::map<std::string, std::string> numbers;  ///< The expression of each of the twin's parameters.
  std::vector<std::string> values;
  std::vector<std::string> tensors;

 private:
  std::string number(std::string_view expression) {
    return numbers.emplace(fmt::format("p{}", numbers.size()), expression).first->first;
  }

  /// "M,K:half"
  void add_tensor(const std::string& key, const std::string& text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const std::string shape = colon == 0 ? "n" : text.substr(0, colon);
    std::string value =
        "_made(torch." + torch_type_of(key, text.substr(std::min(colon + 1, text.size())));
    for (const std::string_view side : split_outside_brackets(shape)) value += ", " + number(side);
    values.push_back(value + ")");
    tensors.push_back(key);
  }
};

}  // namespace

bool is_tensor_launcher(const KernelChoice& choice, const SourceTexts& shipped) {
  if (!choice.is_call || is_python(choice)) return false;
  const std::optional<KernelInfo> function = host_function_in(choice.source, choice.name, shipped);
  return function && takes_tensors(*function);
}

PythonTwin python_twin_of(const KernelChoice& choice, const SourceTexts& shipped,
                          const std::filesystem::path& module, std::size_t index,
                          const Vocabulary& axes) {
  const KernelInfo function =
      host_function_in(choice.source, choice.name, shipped).value_or(KernelInfo{});
  check_choice(choice, function, axes);
  PythonTwin twin{.choice = {.name = std::string(bare_name(choice.name)),
                             .sizes = choice.sizes,
                             .bytes = choice.bytes,
                             .flops = choice.flops,
                             .reference = choice.reference,
                             .tolerance = choice.tolerance,
                             .title = choice.title,
                             .is_call = true,
                             .inputs = choice.inputs}};
  std::string parameters = "*arguments";
  std::string body = "return _launcher(*arguments)";
  if (choice.inputs.empty()) {
    const MadeArguments made(choice, function, axes);
    std::vector<std::string> names;
    for (const auto& [name, expression] : made.numbers) names.push_back(name);
    parameters = join(names, ", ");
    body = fmt::format("arguments = [{}]\n    return lambda: _launcher(*arguments)",
                       join(made.values, ", "));
    twin.choice.arguments = made.numbers;
    twin.made_up = made.tensors;
  }
  const std::vector<unsigned char> path(module.native().begin(), module.native().end());
  twin.text = fmt::format(kTwinSource, fmt::arg("module", kPythonModule),
                          fmt::arg("path", fmt::join(path, "")), fmt::arg("index", index),
                          fmt::arg("name", twin.choice.name), fmt::arg("parameters", parameters),
                          fmt::arg("body", body));
  return twin;
}

}  // namespace syncscope
