#include "core/sources/capture/edited_launch.h"

#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/os/cubin_symbols.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/launch_setup.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

std::string as_text(const std::vector<std::byte>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool is_one_number(const ValueType& type) {
  return type.pointers == 0 && type.scalar && type.lanes == 1;
}

/// A static variable's symbol has a hash of its file in it.
std::string plain_variable(const std::string& symbol) {
  return std::string(bare_name(demangled(symbol.c_str())));
}

std::string edits_variable(const std::vector<std::string>& symbols, const std::string& captured) {
  if (std::ranges::count(symbols, captured) > 0) return captured;
  const auto found = std::ranges::find(symbols, plain_variable(captured), plain_variable);
  return found != symbols.end() ? *found : "";
}

Size size_of_variable(std::string_view cubin, std::string_view symbol) {
  Size size = 0;
  ElfView(cubin).visit_symbols([&](const Elf64_Sym& one, std::string_view name, std::string_view) {
    if (name == symbol) size = one.st_size;
  });
  return size;
}

/// With another block, the grid covers as many threads as the captured one did.
void default_to_captured(KernelChoice& choice, const CapturedLaunch& launch, bool has_cluster) {
  std::vector<Size> block = launch.block;
  while (block.size() > 1 && block.back() == 1) block.pop_back();
  const auto set = [](std::string& text, std::string usual) {
    if (trimmed(text).empty()) text = std::move(usual);
  };
  set(choice.block, fmt::format("{}", fmt::join(block, ",")));
  set(choice.grid, fmt::format("ceil({}/block.x),ceil({}/block.y),ceil({}/block.z)",
                               launch.grid[0] * launch.block[0], launch.grid[1] * launch.block[1],
                               launch.grid[2] * launch.block[2]));
  set(choice.shared, std::to_string(launch.shared.count));
  if (!has_cluster) set(choice.cluster, fmt::format("{}", fmt::join(launch.cluster, ",")));
}

}  // namespace

EditedLaunch::EditedLaunch(const KernelChoice& choice, const CaptureFile& capture,
                           std::shared_ptr<const CompiledFile> file, KernelInfo kernel,
                           const Space& space)
    : file_(std::move(file)),
      kernel_(std::move(kernel)),
      rule_(read_rule(choice, capture, space)) {}

void EditedLaunch::take_argument(std::size_t index, const CaptureFile& capture) {
  const CapturedLaunch& launch = capture.launch();
  const KernelParameter& ours = kernel_.parameters[index];
  const std::string key = argument_key(kernel_, index);
  if (index >= launch.parameters.size())
    throw InputError(
        fmt::format("argument {0}: the captured kernel has only {1}. Give it a value "
                    "with --arg {0}=VALUE.",
                    key, format_plural(launch.parameters.size(), "parameter")));
  const auto [offset, size] = launch.parameters[index];
  const std::vector<std::string> types = demangle_symbol(launch.symbol).types;
  const KernelParameter theirs{.type = index < types.size() ? types[index] : ours.type,
                               .size = {size},
                               .is_struct = ours.is_struct};
  const ValueType our_type = value_type_of(ours);
  const ValueType their_type = value_type_of(theirs);
  if (is_one_number(our_type) && is_one_number(their_type) && their_type.bytes() == size) {
    const std::string arguments = capture.read(launch.arguments);
    const double value = read_scalar(reinterpret_cast<const std::byte*>(&arguments[offset]),
                                     their_type.scalar.value_or(Scalar::u8));
    if (!ours.name.empty() && !is_reserved_word(ours.name)) scalars_[ours.name] = value;
    if (our_type.scalar == their_type.scalar) return;
    const Scalar scalar = our_type.scalar.value_or(Scalar::u8);
    if (is_real(scalar) || (their_type.is_integer() && value >= range_of(scalar).first &&
                            value <= range_of(scalar).second)) {
      std::vector<std::byte> bytes;
      append_scalar(bytes, scalar, value);
      converted_[index] = as_text(bytes);
      return;
    }
  } else if (ours.size.count == size && (our_type.pointers > 0) == (their_type.pointers > 0)) {
    return;
  }
  throw InputError(fmt::format(
      "argument {}: it is {} ({}), and the captured kernel's parameter {} is {} ({}). Keep the "
      "parameters in their order, and add new ones at the end.",
      key, ours.type, format_bytes(ours.size), index + 1, theirs.type, format_bytes(theirs.size)));
}

LaunchRule EditedLaunch::read_rule(KernelChoice choice, const CaptureFile& capture,
                                   const Space& space) {
  if (kernel_.symbol.empty()) check_choice({}, kernel_);
  KernelInfo supplied{.name = kernel_.name,
                      .is_cooperative = kernel_.is_cooperative || capture.launch().is_cooperative,
                      .cluster = kernel_.cluster};
  std::map<std::string, std::string> texts;
  for (std::size_t i = 0; i < kernel_.parameters.size(); ++i) {
    const std::string key = argument_key(kernel_, i);
    std::string text = given_text(choice, kernel_, i);
    choice.arguments.erase(key);
    choice.arguments.erase(std::to_string(i + 1));
    if (text.empty() && space.has(key)) text = key;
    if (text.empty()) {
      take_argument(i, capture);
      continue;
    }
    if (value_type_of(kernel_.parameters[i]).pointers > 0 && text != "null")
      throw InputError(
          fmt::format("argument {}: an edit takes its buffers from the capture.", key));
    given_.push_back(i);
    supplied.parameters.emplace_back(kernel_.parameters[i]).name = key;
    texts[key] = text;
  }
  if (!choice.arguments.empty())
    throw InputError(fmt::format("arguments: {} is not a parameter of {}.",
                                 in_quotes(choice.arguments.begin()->first),
                                 signature_of(kernel_)));
  choice.arguments = std::move(texts);
  default_to_captured(choice, capture.launch(), !kernel_.cluster.empty());
  Vocabulary known = space.vocabulary();
  known.erase(kSizeAxis);
  for (const auto& [name, value] : scalars_) known.try_emplace(name, std::vector{value});
  return {choice, supplied, known};
}

std::set<std::string> EditedLaunch::axes_read(const Space& space) const {
  const LaunchRule::Reads reads = rule_.reads();
  std::set<std::string> axes;
  for (const auto* names : {&reads.grid, &reads.block, &reads.values, &reads.counts})
    std::ranges::copy_if(*names, std::inserter(axes, axes.end()),
                         [&](const std::string& name) { return space.has(name); });
  return axes;
}

KernelLaunch EditedLaunch::at(Coordinates values, int multiprocessors) const try {
  for (const auto& [name, value] : scalars_) {
    if (name != kBlockAxis) values.try_emplace(name, value);
  }
  for (const char* name : kMultiprocessorNames) values.try_emplace(name, multiprocessors);
  return rule_.at(values);
} catch (const InputError& error) {
  throw as_point_failure(error);
}

BoundLaunch EditedLaunch::bind(const LoadedCapture& capture, const Site& site) const {
  const KernelLaunch launch = at(site.request.at, site.device.info().multiprocessors);
  BoundLaunch bound{site.device.load_kernel(file_->cubin, kernel_.symbol), launch.shape,
                    capture.original().places};
  bound.shape.carveout = capture.original().shape.carveout;
  prepare_launch(*bound.kernel, site.stream, {bound.shape}, site.request.at);
  require_resident(*bound.kernel, bound.shape, Status::unsupported);

  const std::vector<CapturedRegion>& regions = capture.file().launch().regions;
  const std::vector<std::string> variables = variables_of(file_->cubin);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const std::string symbol =
        regions[i].variable.empty() ? "" : edits_variable(variables, regions[i].variable);
    if (symbol.empty()) continue;
    if (size_of_variable(file_->cubin, symbol) != regions[i].size) {
      if (!capture.was_set(i) && regions[i].after.empty()) continue;
      throw PointError(Status::failed,
                       fmt::format("its variable {} has another size than the captured one, which "
                                   "has {}",
                                   plain_variable(symbol), format_bytes({regions[i].size})));
    }
    std::byte* const theirs = std::exchange(bound.places[i], bound.kernel->address_of(symbol));
    // Otherwise the edit's own initialiser holds, as it would in the program.
    if (capture.was_set(i)) site.stream.copy(bound.places[i], theirs, {regions[i].size});
  }
  site.stream.synchronize();

  bound.values = capture.memory().arguments(bound.places);
  bound.values.resize(kernel_.parameters.size());
  for (const auto& [index, bytes] : converted_) bound.values[index] = bytes;
  for (std::size_t k = 0; k < given_.size(); ++k)
    bound.values[given_[k]] = as_text(launch.arguments[k].value);
  for (const KernelParameter& parameter : kernel_.parameters) bound.names.push_back(parameter.name);
  return bound;
}

}  // namespace syncscope
