#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "core/device/watchdog.h"
#include "core/model/errors.h"
#include "core/model/words.h"
#include "core/os/files.h"
#include "core/os/temporary_folder.h"
#include "core/sources/python/callable_workload.h"
#include "core/sources/python/python_child.h"
#include "core/sources/python/python_imports.h"
#include "core/sources/python/python_listing.h"
#include "core/sources/source.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

struct PythonEntry {
  std::size_t index = 0;
  KernelChoice choice;  ///< With its function's name filled in.
  LoadedFactory loaded;
};

/// Another machine's files, each under its own path inside a folder. Null if there are none.
std::shared_ptr<const TemporaryFolder> unpack(const Order& order) {
  if (order.files.empty()) return nullptr;
  auto folder = std::make_shared<const TemporaryFolder>("python", order.folder);
  for (const auto& [name, text] : order.files) {
    const auto path = path_inside(folder->path(), name);
    create_directories(path.parent_path());
    write_file(path, text);
  }
  return folder;
}

/// The GPU that a program would get. CUDA reads this once, when it starts.
std::string first_visible_gpu() {
  const char* const listed = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string_view text = listed ? listed : "0";
  return std::string(trimmed(text.substr(0, text.find(','))));
}

std::vector<KernelParameter> import_parameters(const Factory& factory, const KernelChoice& choice,
                                               const SourceContext& context) {
  const Watchdog::Step step(
      context.watchdog,
      StepStarted{.activity = fmt::format("while {} was imported", file_name_of(choice)),
                  .file = choice.source.file});
  const std::string gpu = first_visible_gpu();
  std::vector<KernelParameter> parameters = context.interpreter->parameters_of(factory);
  if (context.device.is_gpu && first_visible_gpu() != gpu)
    throw InputError(fmt::format(
        "{} sets CUDA_VISIBLE_DEVICES after CUDA has started, so it would not run on the GPU that "
        "it chose. Set the same value in the environment before you start SyncScope.",
        factory.file));
  return parameters;
}

/// For a file that cannot be imported. A function that its text does not show takes any axis.
std::vector<KernelParameter> listed_parameters(const KernelListing& listing,
                                               const std::string& name) {
  const auto found = std::ranges::find(listing.functions, name, &KernelInfo::name);
  return found != listing.functions.end() ? found->parameters
                                          : std::vector<KernelParameter>{{.name = "**"}};
}

/// The first of the plan's files that has the function, so that a candidate's need not.
std::string file_of_inputs(const KernelChoice& choice, const Order& order) {
  for (const KernelChoice& other : order.plan.kernels) {
    if (!is_python(other)) continue;
    const KernelListing listing = list_python_file(other.source, order.files);
    if (std::ranges::count(listing.functions, choice.inputs, &KernelInfo::name) > 0)
      return listing.file;
  }
  return choice.source.file;
}

PythonEntry load_entry(std::size_t index, const SourceContext& context,
                       const std::shared_ptr<const TemporaryFolder>& unpacked) {
  const Order& order = context.order;
  KernelChoice choice = order.plan.kernels[index];
  if (order.plan.cache == CacheMode::rotate && trimmed(choice.bytes).empty())
    throw InputError(
        "cache: to rotate a callable's inputs, give its bytes, so that SyncScope can tell how many "
        "copies exceed the cache.");
  choice.source = anchored(choice.source, ".");
  const bool has_sizes = !(choice.sizes + order.plan.sizes).empty() || context.space.has(kSizeAxis);
  std::shared_ptr<const KernelListing> listing;
  if (choice.source.file != kCallersFile || order.resume)
    listing = std::make_shared<const KernelListing>(list_python_file(choice.source, order.files));
  if (choice.name.empty() && !choice.inputs.empty())
    throw InputError("call: with inputs, name the functions to time.");
  if (choice.name.empty()) choice.name = only_factory_in(choice.source, order.files);
  const std::string root = unpacked ? unpacked->path().string() : "";
  const auto locate = [&](const std::string& file, const std::string& name) {
    return PythonName{root + file, name,
                      listing ? import_root(root + file, read_text_file(root + file)) : ""};
  };
  Factory factory{locate(choice.source.file, choice.name)};
  if (const auto [file, name] = split_file_and_name(choice.inputs); !file.empty()) {
    factory.inputs = locate(anchored({file}, ".").file, name);
  } else if (!name.empty()) {
    factory.inputs = locate(listing ? file_of_inputs(choice, order) : kCallersFile, name);
  }
  const bool is_seeded = std::ranges::any_of(order.plan.kernels, [](const KernelChoice& one) {
    return !one.reference.empty() || !one.inputs.empty();
  });
  std::optional<FailedImport> failed;
  for (const FailedImport& one : order.failed_imports) {
    if (one.file == choice.source.file) failed = one;
  }
  try {
    Binding binding(
        choice,
        failed ? listed_parameters(*listing, choice.inputs.empty() ? choice.name : choice.inputs)
               : import_parameters(factory, choice, context),
        context.space.vocabulary(), has_sizes);
    return {
        index,
        choice,
        {*context.interpreter, factory, std::move(binding), listing, unpacked, failed, is_seeded}};
  } catch (const InputError& error) {
    throw InputError(unpacked ? replaced_everywhere(error.what(), root, "") : error.what());
  }
}

/// An axis that only some of the candidates take says how they work, and not what they compute.
AxisRoles roles_among(const PythonEntry& entry, const std::vector<PythonEntry>& all) {
  AxisRoles roles;
  for (const std::string& axis : entry.loaded.binding.axes()) {
    const bool is_shared = std::ranges::all_of(
        all, [&](const PythonEntry& other) { return other.loaded.binding.axes().contains(axis); });
    roles[axis] = axis == kSizeAxis                  ? Role::size
                  : is_shared && !names_tuning(axis) ? Role::shape
                                                     : Role::tuning;
  }
  return roles;
}

/// Versions such as old/bench.py and new/bench.py differ only in their folders, so those are shown.
std::string title_among(const PythonEntry& entry, const std::vector<PythonEntry>& all,
                        const std::string& name) {
  const KernelChoice& choice = entry.choice;
  if (!choice.title.empty()) return choice.title;
  const std::string& file = choice.source.file;
  std::size_t shared = file.size();
  for (const PythonEntry& other : all) {
    if (other.choice.name != choice.name || file_name_of(other.choice) != file_name_of(choice))
      continue;
    const auto parting = std::ranges::mismatch(file, other.choice.source.file).in1;
    shared = std::min(shared, static_cast<std::size_t>(parting - file.begin()));
  }
  if (shared == file.size()) return name;
  return file.substr(file.rfind('/', shared - 1) + 1) + ":" + choice.name;
}

WorkloadInfo describe_entry(const PythonEntry& entry, const std::vector<PythonEntry>& all,
                            const std::string& name) {
  const KernelChoice& choice = entry.choice;
  return {.name = name,
          .title = title_among(entry, all, name),
          .family = kUserCodeFamily,
          .description = choice.source.file == kCallersFile
                             ? "A Python callable"
                             : choice.name + " in " + choice.source.file,
          .size_unit = "size",
          // Its arithmetic may be of any type, so no peak is known for it.
          .limit = !trimmed(choice.bytes).empty() && trimmed(choice.flops).empty() ? Limit::memory
                                                                                   : Limit::none,
          .choice = entry.index};
}

class PythonSource : public UsersSource {
 public:
  std::vector<std::string> child_command(const Plan& plan) const override {
    return python_child_command(plan);
  }

  std::vector<std::string> default_timers(const DeviceInfo& device) const override {
    return device.is_gpu ? std::vector<std::string>() : std::vector<std::string>{"naive", "synced"};
  }

  std::vector<PlannedWorkload> load(const SourceContext& context) const override {
    if (!context.interpreter)
      throw InputError("kernels: a Python file runs only in a Python process.");
    const Plan& plan = context.order.plan;
    const auto unpacked = unpack(context.order);
    std::vector<PythonEntry> entries;
    for (std::size_t i = 0; i < plan.kernels.size(); ++i) {
      if (takes(plan.kernels[i])) entries.push_back(load_entry(i, context, unpacked));
    }
    std::vector<KernelChoice> named = plan.kernels;
    for (const PythonEntry& entry : entries) named[entry.index] = entry.choice;
    std::vector<PlannedWorkload> all_planned;
    for (const PythonEntry& entry : entries) {
      const auto workload = std::make_shared<CallableWorkload>(
          describe_entry(entry, entries, distinct_name(entry.index, named, plan.workloads)),
          entry.choice, entry.loaded, roles_among(entry, entries),
          example_of(context.space.vocabulary()));
      all_planned.push_back({workload, plan.kernels[entry.index].sizes, workload});
    }
    return all_planned;
  }

  void list(const SourceContext& context) const override {
    for (const KernelSource& source : files_in(context.order.plan))
      context.emit(list_python_file(source, context.order.files));
  }

 private:
  bool takes(const KernelChoice& choice) const override { return is_python(choice); }
};

}  // namespace

const Source& python_source() {
  static const PythonSource source;
  return source;
}

}  // namespace syncscope
