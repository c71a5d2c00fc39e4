#include "core/sources/cuda_file/launch_guess.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/declarations.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_rule.h"
#include "core/sources/cuda_file/parameter_names.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

/// An integer parameter that says how large the work is.
struct Count {
  std::string name;  ///< In words.
  std::string text;  ///< Its expression, fit to stand in a product.
};

class Guesser {
 public:
  Guesser(const KernelInfo& kernel, const KernelChoice& choice, const Vocabulary& axes)
      : kernel_(kernel), axes_(axes) {
    bool has_axis = false;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
      const ValueType& type = types_.emplace_back(value_type_of(kernel.parameters[i]));
      const std::string name = name_in_words(kernel.parameters[i].name);
      has_given_length_ = has_given_length_ || (type.pointers == 1 && type.scalar &&
                                                !has_open_length(choice, kernel, i));
      if (type.pointers > 0 || !type.is_integer() || type.lanes > 1 || names_a_setting(name))
        continue;
      if (!names_a_tuning(name)) last_integer_ = i;
      sides_ += names_a_side(name) ? 1 : 0;
      has_named_count_ = has_named_count_ || names_a_count(name);
      has_pitch_ = has_pitch_ || names_a_pitch(name);
      if (names_a_pitch(name) || names_a_tuning(name)) continue;
      const std::string text = text_from_axes(i, choice);
      has_axis = has_axis || !text.empty();
      if (!text.empty() || names_a_count(name))
        counts_.push_back({name, text.empty() ? "n" : text});
    }
    if (!has_axis) counts_.clear();
    has_named_count_ = has_named_count_ || has_axis;
  }

  std::string block() const {
    // A kernel that is told its block's size must be launched with that.
    for (const KernelParameter& parameter : kernel_.parameters) {
      if (kernel_.dimensions == 1 && is_axis(parameter.name) &&
          names_a_block_size(name_in_words(parameter.name)) && parameter.name != kBlockAxis)
        return parameter.name;
    }
    const Size threads =
        kernel_.most_threads == 0 ? 256 : std::min<Size>(kernel_.most_threads, 256);
    if (kernel_.dimensions == 1 || kernel_.has_flat_block) return std::to_string(threads);
    const Size side = std::bit_floor(static_cast<Size>(std::sqrt(threads)));
    if (kernel_.dimensions == 2) return fmt::format("{0}, {0}", side);
    return threads == 256 ? "8, 8, 4" : fmt::format("{0}, {0}, 1", side);
  }

  std::string grid() const {
    if (kernel_.dimensions == 1) {
      const std::string all = counts_.empty() ? "n"
                              : is_product()  ? side({"m"}) + "*" + side({"n"})
                                              : product();
      return fmt::format("ceil({}/block)", all);
    }
    return fmt::format("ceil({}/block.x), ceil({}/block.y)",
                       side({"n", "w", "nx", "col", "column", "width"}, counts_.size() - 1),
                       side({"m", "h", "ny", "row", "height"})) +
           (kernel_.dimensions == 3
                ? fmt::format(", ceil({}/block.z)", side({"nz", "depth", "batch"}))
                : "");
  }

  std::string shared() const {
    if (!kernel_.uses_dynamic_shared) return "0";
    Size element = 4;
    for (const ValueType& type : types_) {
      if (type.pointers > 0) element = std::max(element, type.bytes());
    }
    return fmt::format("{}*block", element);
  }

  std::string argument(std::size_t index, const std::string& given) const {
    const ValueType& type = types_[index];
    if (kernel_.is_host && type.is_handle) return given.empty() ? kProvidedHandle : given;
    if (type.pointers == 0) return given.empty() ? value(index) : given;
    if (type.pointers > 1 || given == "null" || (!type.scalar && given.empty())) return given;
    auto [length, fill] = split_buffer_text(given);
    if (length.empty() && type.scalar && !is_array_file(fill))
      length = buffer_length(name_in_words(kernel_.parameters[index].name));
    if (fill.empty()) fill = buffer_fill(type);
    return length + ":" + fill;
  }

  /// By how fast the buffers grow with n, so that the last size stays near a gibibyte.
  std::string sizes(const KernelChoice& choice) const {
    double growth = rank();
    try {
      const LaunchRule rule(choice, kernel_, axes_);
      const auto bytes_at = [&](Size n) {
        Coordinates at = example_of(axes_);
        at.erase(kBlockAxis);
        at[kSizeAxis] = n;
        double bytes = 1;
        for (const LaunchArgument& argument : rule.at(at).arguments)
          bytes += argument.bytes().value();
        return bytes;
      };
      growth = std::log2(bytes_at(1024) / bytes_at(512));
    } catch (const InputError&) {
      // check_choice reports it.
    }
    if (growth > 2.5) return "8:256:x2";
    // Three sides make a matrix product, whose time grows faster than its buffers.
    if (growth > 1.5) return sides_ >= 3 ? "32:2K:x2" : "32:8K:x2";
    return "1K:64M:x4";
  }

 private:
  int rank() const { return std::max(kernel_.dimensions, sides_ >= 2 ? 2 : 1); }

  bool is_axis(std::string_view word) const {
    const auto found = axes_.find(std::string(word));
    return word != kSizeAxis && found != axes_.end() &&
           std::ranges::all_of(found->second, &Value::is_number);
  }

  /// Empty unless a parameter's value comes from an axis other than n.
  std::string text_from_axes(std::size_t index, const KernelChoice& choice) const {
    const std::string text = choice.arguments.at(argument_key(kernel_, index));
    if (text.empty())
      return is_axis(kernel_.parameters[index].name) ? kernel_.parameters[index].name : "";
    if (std::ranges::none_of(words_in(text), [&](std::string_view word) { return is_axis(word); }))
      return {};
    return is_axis(text) ? text : "(" + text + ")";
  }

  /// The count that has one of these names, or else the one at `otherwise`.
  std::string side(std::initializer_list<std::string_view> names, std::size_t otherwise = 0) const {
    for (const Count& count : counts_) {
      const auto is_its = [&](std::string_view name) {
        return name == "n" || name == "m" ? count.name == name : has_any_word(count.name, {name});
      };
      if (std::ranges::any_of(names, is_its)) return count.text;
    }
    return counts_.empty() ? "n" : counts_[otherwise].text;
  }

  bool is_product() const {
    return counts_.size() == 3 && std::ranges::all_of(counts_, [](const Count& count) {
             return count.name == "m" || count.name == "n" || count.name == "k";
           });
  }

  std::string product() const {
    std::vector<std::string> texts;
    for (const Count& count : counts_) texts.push_back(count.text);
    return join(texts, "*");
  }

  std::string extreme(const char* which) const {
    std::string text = side({});
    for (std::size_t i = 1; i < counts_.size(); ++i)
      text = fmt::format("{}({},{})", which, text, counts_[i].text);
    return text;
  }

  std::string buffer_length(const std::string& name) const {
    if (counts_.size() > 1) {
      if (has_pitch_) return extreme("max") + "^2";
      if (!is_product()) return product();
      if (name == "a") return side({"m"}) + "*" + side({"k"});
      if (name == "b") return side({"k"}) + "*" + side({"n"});
      return name == "c" ? side({"m"}) + "*" + side({"n"}) : product() + "/" + extreme("min");
    }
    // With no count to test against, every thread of the grid takes an element.
    if (!last_integer_ && !kernel_.is_host) return "grid*block";
    if (!last_integer_) return "1M";
    return join(std::vector(static_cast<std::size_t>(rank()), side({})), "*");
  }

  std::string buffer_fill(const ValueType& type) const {
    if (!type.scalar) return "zero";
    // Wide integers are often indices. Their tables grow to fit, unless a length is given.
    return type.is_integer() && size_of(*type.scalar) >= 4
               ? "index(" + extreme(has_given_length_ ? "min" : "max") + ")"
               : "random";
  }

  std::string value(std::size_t index) const {
    const ValueType& type = types_[index];
    if (!type.scalar) return "";
    const std::string name = name_in_words(kernel_.parameters[index].name);
    std::string lane = "1";
    if (is_axis(kernel_.parameters[index].name)) {
      lane = kernel_.parameters[index].name;
    } else if (!counts_.empty() && type.is_integer() && names_a_pitch(name)) {
      lane = counts_.size() > 1 || rank() > 1 ? extreme("max") : "1";
    } else if (type.is_integer() && names_a_block_size(name)) {
      lane = kernel_.is_host ? "256" : "block";
      if (has_any_word(name, {"sqrt"})) lane = "sqrt(" + lane + ")";
    } else if (is_real(*type.scalar)) {
      lane = has_any_word(name, {"eps", "epsilon"}) ? "1e-5" : "0.5";
    } else if (!type.is_integer() || names_an_offset(name)) {
      lane = "0";
    } else if (names_a_count(name) || (!has_named_count_ && last_integer_ == index) ||
               (rank() > 1 && has_any_word(name, {"stride", "pitch"}))) {
      lane = "n";
    }
    return join(std::vector(std::min<Size>(type.lanes, 4), lane), ", ");
  }

  const KernelInfo& kernel_;
  const Vocabulary& axes_;
  std::vector<ValueType> types_;
  std::vector<Count> counts_;  ///< Only where an axis other than n gives one of them.
  bool has_pitch_ = false;
  bool has_given_length_ = false;
  std::optional<std::size_t> last_integer_;
  int sides_ = 0;
  bool has_named_count_ = false;
};

/// Empty for one that only its author can choose, such as an enum's value.
std::string example_argument(const KernelParameter& parameter) {
  if (!parameter.preset.empty()) return parameter.preset;
  if (mentions(parameter.type, {"class", "typename"})) return "float";
  if (mentions(parameter.type, {"bool"})) return "true";
  const bool is_integer = parameter.type.ends_with("_t") ||
                          mentions(parameter.type, {"int", "uint", "unsigned", "long", "short"});
  return is_integer ? "32" : "";
}

std::string ask_for_instance(const KernelChoice& choice, const KernelInfo& kernel) {
  std::vector<std::string> declared;
  std::vector<std::string> example;
  for (const KernelParameter& parameter : template_parameters_in(choice.source, kernel.name)) {
    declared.push_back(join({parameter.type, parameter.name}, " "));
    example.push_back(example_argument(parameter));
  }
  const std::string list = declared.empty() ? "" : "<" + join(declared, ", ") + ">";
  return fmt::format("{}{} is a template. Name an instance, {}.", kernel.name, list,
                     example.empty() || std::ranges::count(example, "") > 0
                         ? "with its arguments in angle brackets"
                         : fmt::format("such as {}<{}>", kernel.name, join(example, ", ")));
}

}  // namespace

std::string argument_key(const KernelInfo& kernel, std::size_t index) {
  const std::string& name = kernel.parameters.at(index).name;
  return name.empty() ? std::to_string(index + 1) : name;
}

KernelChoice with_guesses(KernelChoice choice, const KernelInfo& kernel, const Vocabulary& axes) {
  std::erase_if(choice.arguments, [](const auto& entry) { return trimmed(entry.second).empty(); });
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const std::string key = argument_key(kernel, i);
    if (!choice.arguments.contains(key)) {
      const auto by_position = choice.arguments.extract(std::to_string(i + 1));
      choice.arguments[key] = by_position ? by_position.mapped() : "";
    }
    choice.arguments[key] = std::string(trimmed(choice.arguments[key]));
  }
  const Guesser guess(kernel, choice, axes);
  if (!kernel.is_host) {
    if (trimmed(choice.block).empty()) choice.block = guess.block();
    if (trimmed(choice.grid).empty()) choice.grid = guess.grid();
    if (trimmed(choice.shared).empty()) choice.shared = guess.shared();
  }
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    std::string& text = choice.arguments[argument_key(kernel, i)];
    text = guess.argument(i, text);
  }
  if (trimmed(choice.sizes).empty()) choice.sizes = guess.sizes(choice);
  return choice;
}

void check_choice(const KernelChoice& choice, const KernelInfo& kernel, const Vocabulary& axes) {
  if (kernel.symbol.empty())
    throw InputError((kernel.is_host ? "call: " : "kernel: ") + ask_for_instance(choice, kernel));
  if (kernel.is_host && sets_launch_shape(choice)) {
    throw InputError(
        fmt::format("call: {} launches its kernels itself, so you cannot set grid, block, blocks, "
                    "shared or cluster for it. Give its parameters as axes or arguments.",
                    kernel.name));
  }
  // Its arguments are read when its Python module is made.
  if (takes_tensors(kernel)) return;
  const KernelChoice whole = with_guesses(choice, kernel, axes);
  parse_sizes(whole.sizes);
  static_cast<void>(LaunchRule(whole, kernel, axes));
}

std::string given_text(const KernelChoice& choice, const KernelInfo& kernel, std::size_t index) {
  for (const std::string& key : {argument_key(kernel, index), std::to_string(index + 1)}) {
    if (const auto found = choice.arguments.find(key); found != choice.arguments.end())
      return std::string(trimmed(found->second));
  }
  return {};
}

bool has_open_length(const KernelChoice& choice, const KernelInfo& kernel, std::size_t index) {
  const ValueType type = value_type_of(kernel.parameters[index]);
  const auto [length, fill] = split_buffer_text(given_text(choice, kernel, index));
  return type.pointers == 1 && type.scalar && length.empty() && !is_array_file(fill);
}

void hide_open_lengths(KernelChoice& used, const KernelChoice& given, const KernelInfo& kernel) {
  for (std::size_t i = 0; kernel.is_host && i < kernel.parameters.size(); ++i) {
    std::string& text = used.arguments[argument_key(kernel, i)];
    if (has_open_length(given, kernel, i)) text = "detected:" + split_buffer_text(text).fill;
  }
}

std::string signature_of(const KernelInfo& kernel) {
  std::vector<std::string> parameters;
  for (const auto& parameter : kernel.parameters)
    parameters.push_back(
        join({join({parameter.type, parameter.name}, " "), parameter.preset}, "="));
  // An overload's name ends in its types.
  const std::size_t end = kernel.name.ends_with(')')
                              ? kernel.name.find('(', kernel.name.rfind('>') + 1)
                              : std::string::npos;
  return fmt::format("{}{}({})", kernel.name.substr(0, end), kernel.symbol.empty() ? "<…>" : "",
                     join(parameters, ", "));
}

const KernelInfo& find_kernel(const KernelListing& listing, const std::string& name) {
  if (listing.failures.contains(name)) throw InputError(listing.failures.at(name));
  const std::string wanted = without_spaces(name);
  const auto instance = listing.instances.find(name);
  std::vector<std::string> all;
  std::vector<const KernelInfo*> near;
  for (const KernelInfo& kernel : listing.kernels) {
    if (instance != listing.instances.end() ? kernel.symbol == instance->second
                                            : without_spaces(kernel.name) == wanted)
      return kernel;
    all.push_back(kernel.name);
    if (wanted.empty() || template_name(kernel.name) == wanted || bare_name(kernel.name) == wanted)
      near.push_back(&kernel);
  }
  std::vector<std::string> functions;
  for (const KernelInfo& function : listing.functions) {
    if (can_be_called(function)) functions.push_back(function.name);
  }
  if (std::ranges::count(functions, name) > 0)
    throw InputError(
        fmt::format("kernel: {} is a host function, not a kernel. Name it with --call.", name));
  const std::string planned = functions.empty() ? ""
                                                : fmt::format(
                                                      " To time a launch as the file makes it, use "
                                                      "--call with one of these functions: {}.",
                                                      join(functions, "; "));
  if (all.empty()) throw InputError(listing.file + " has no __global__ function." + planned);
  if (near.empty()) reject_name("kernel", name, all);
  const auto is_template = [](const KernelInfo* kernel) { return kernel->symbol.empty(); };
  if (!std::ranges::all_of(near, is_template)) std::erase_if(near, is_template);
  if (near.size() == 1) return *near.front();
  all.clear();
  for (const KernelInfo* kernel : near) all.push_back(kernel->name);
  throw InputError(fmt::format("kernel: {} has several kernels that fit. Name one of these: {}.{}",
                               listing.file, join(all, "; "), planned));
}

}  // namespace syncscope
