#include "core/sources/cuda_file/compiler.h"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/batches.h"
#include "core/sources/cuda_file/compiler_options.h"
#include "core/sources/cuda_file/library_source.h"
#include "core/sources/cuda_file/tensor_launcher.h"

namespace syncscope {
namespace {

/// For a listing with no GPU in view: the oldest that has all the arithmetic of half and bf16.
constexpr const char* kUsualArchitecture = "sm_80";

/// From the cache. The file as it stands may make the instance itself.
std::shared_ptr<const CompiledFile> find_instance(const Unit& unit, const std::string& instance,
                                                  const std::optional<CompiledFile>& plain) {
  if (plain && instance.empty()) return std::make_shared<const CompiledFile>(*plain);
  if (auto kept = find_compiled(unit.fingerprint, instance))
    return std::make_shared<const CompiledFile>(*std::move(kept));
  if (!plain) return nullptr;
  for (const KernelInfo& kernel : plain->listing.kernels) {
    if (without_spaces(kernel.name) != without_spaces(instance)) continue;
    CompiledFile found = *plain;
    found.listing.instances[instance] = kernel.symbol;
    return std::make_shared<const CompiledFile>(std::move(found));
  }
  return nullptr;
}

Unit unit_for(const KernelSource& source, bool is_library, const CompileSetting& setting,
              const std::vector<Unit>& others) {
  Compilation compilation{.source = anchored(source, "."),
                          .is_shipped = !setting.shipped.empty(),
                          .is_library = is_library};
  const auto twin = std::ranges::find_if(others, [&](const Unit& other) {
    return other.compilation.source.file == compilation.source.file &&
           other.compilation.source.includes == compilation.source.includes &&
           other.compilation.source.sources == compilation.source.sources;
  });
  compilation.texts = twin != others.end()
                          ? twin->compilation.texts
                          : std::make_shared<const SourceTexts>(
                                compilation.is_shipped ? setting.shipped : gather_sources(source));
  compilation.source.flags = checked_flags(
      source.flags, setting.architecture.empty() ? kUsualArchitecture : setting.architecture);
  compilation.nvcc = find_nvcc();
  return {compilation, fingerprint_of(compilation)};
}

void add_function(std::vector<KernelInfo>& all, const KernelInfo& function) {
  const auto same = std::ranges::find(all, function.name, &KernelInfo::name);
  if (same == all.end()) return all.push_back(function);
  if (same->is_declared_only && !function.is_declared_only) *same = function;
}

/// A failure is kept only beside a success of the same file. That shows that the error is in the
/// instance and not in the machine, and says which headers could fix it.
void keep_fresh(const std::vector<Unit>& units,
                const std::vector<std::pair<const Unit*, std::string>>& fresh) {
  std::map<const SourceTexts*, const CompiledFile*> successes;
  for (const Unit& unit : units) {
    for (const auto& [instance, file] : unit.instances) {
      if (file && file->error.empty()) successes.emplace(unit.compilation.texts.get(), file.get());
    }
  }
  std::map<const SourceTexts*, bool> is_unchanged;
  for (const auto& [unit, instance] : fresh) {
    const Compilation& compilation = unit->compilation;
    const SourceTexts* const texts = compilation.texts.get();
    if (!unit->instances.at(instance) || !successes.contains(texts)) continue;
    // A save while it compiled would file the new code under the old text.
    if (!is_unchanged.contains(texts))
      is_unchanged[texts] = compilation.is_shipped || gather_sources(compilation.source) == *texts;
    CompiledFile file = *unit->instances.at(instance);
    if (!file.error.empty()) file.stamps = successes[texts]->stamps;
    const bool is_the_code = file.error.find("error") != std::string::npos &&
                             file.error.find("fatal") == std::string::npos &&
                             file.error.find("signal") == std::string::npos &&
                             file.error.find("ld returned") == std::string::npos;
    if (is_unchanged[texts] && (file.error.empty() || is_the_code)) keep_compiled(file, instance);
  }
  if (!fresh.empty()) trim_compiled();
}

std::string build_whole(const KernelSource& source, const CompileSetting& setting,
                        Compilation::Whole whole, const std::vector<std::string>& functions) {
  const std::string key = "the whole of " + join(functions, ", ");
  std::vector<Unit> units{unit_for(source, true, setting, {})};
  Unit& unit = units.front();
  if (const auto kept = find_compiled(unit.fingerprint, key)) return kept->cubin;
  unit.compilation.whole = whole;
  unit.compilation.instances = functions;
  CompilerOutput output = run_nvcc(unit.compilation, setting.stop);
  unit.instances[key] = std::make_shared<const CompiledFile>(
      CompiledFile{{.fingerprint = unit.fingerprint},
                   std::move(output.cubin),
                   stamps_of(output.headers, *unit.compilation.texts)});
  keep_fresh(units, {{&unit, key}});
  return unit.instances[key]->cubin;
}

}  // namespace

CompiledFiles compile_all(const std::vector<CompileRequest>& requests,
                          const CompileSetting& setting) try {
  std::vector<Unit> units;
  std::vector<std::pair<KernelSource, bool>> builds;
  std::vector<std::size_t> unit_of;
  for (const CompileRequest& request : requests) {
    const std::pair build{request.source, is_call(request.instance)};
    unit_of.push_back(static_cast<std::size_t>(std::ranges::find(builds, build) - builds.begin()));
    if (unit_of.back() == units.size()) {
      builds.push_back(build);
      units.push_back(unit_for(build.first, build.second, setting, units));
    }
    units[unit_of.back()].instances.try_emplace(request.instance);
  }
  std::vector<std::pair<const Unit*, std::string>> fresh;
  for (Unit& unit : units) {
    const std::optional<CompiledFile> plain = find_compiled(unit.fingerprint, "");
    for (auto& [instance, file] : unit.instances) {
      file = find_instance(unit, instance, plain);
      if (!file) fresh.emplace_back(&unit, instance);
    }
  }
  try {
    compile_in_batches(units, setting.stop,
                       [&](std::size_t done) { setting.on_progress(done, fresh.size()); });
  } catch (const PointError&) {
    keep_fresh(units, fresh);
    throw;
  }
  keep_fresh(units, fresh);
  CompiledFiles files;
  for (std::size_t i = 0; i < requests.size(); ++i)
    files.push_back(units[unit_of[i]].instances.at(requests[i].instance));
  return files;
} catch (const std::system_error& error) {
  throw InputError("Cannot compile " + requests.front().source.file + ": " + error.what() + ".");
}

std::string first_error_in(const std::string& messages) {
  constexpr std::size_t kLongest = 400;
  const std::vector<std::string_view> lines = split(messages, '\n');
  auto line = std::find_if(lines.begin() + 1, lines.end(), [](std::string_view one) {
    return one.find("error") != std::string_view::npos;
  });
  if (line == lines.end()) line = lines.end() - 1;
  std::string text;
  for (const std::string_view word : split(trimmed(*line), ' ')) {
    if (!word.empty() && text.size() < kLongest) text.append(text.empty() ? "" : " ").append(word);
  }
  for (const std::string_view word : words_in(*line)) {
    const std::string name = demangle_symbol(std::string(word)).name;
    if (!name.empty()) text = replaced_everywhere(text, word, name);
  }
  return "it does not compile: " + text;
}

CompileSetting compile_setting(const SourceContext& context) {
  return {context.device.architecture, context.order.files, context.stop,
          [&context](std::size_t done, std::size_t total) {
            context.emit(Progress{"Compiling", done, total});
          }};
}

void require_few_instances(std::size_t count, const std::set<std::string>& axes) {
  constexpr std::size_t kMostInstances = 2000;
  if (count <= kMostInstances || axes.empty()) return;
  throw InputError(
      fmt::format("axes: {} make{} more than the limit of {} instances to compile. Use fewer "
                  "values, or leave some out with a condition.",
                  format_list({axes.begin(), axes.end()}), axes.size() == 1 ? "s" : "",
                  format_count(kMostInstances)));
}

std::string build_program(const KernelSource& source, const CompileSetting& setting) {
  return build_whole(source, setting, Compilation::Whole::program, {});
}

std::string build_python_module(const KernelSource& source,
                                const std::vector<std::string>& functions,
                                const CompileSetting& setting) {
  return build_whole(source, setting, Compilation::Whole::python_module, functions);
}

KernelListing joined_listing(const CompiledFiles& files) {
  std::optional<KernelListing> all;
  std::set<std::string> names;
  for (const auto& file : files) {
    if (!file->error.empty()) continue;
    if (!all) all.emplace(file->listing).kernels.clear();
    all->instances.insert(file->listing.instances.begin(), file->listing.instances.end());
    for (const KernelInfo& kernel : file->listing.kernels) {
      if (names.insert(kernel.name).second) all->kernels.push_back(kernel);
    }
    for (const KernelInfo& function : file->listing.functions)
      add_function(all->functions, function);
  }
  if (!all) throw InputError(files.front()->error);
  // A template that has no instance in one file may have one in another.
  std::erase_if(all->kernels, [&](const KernelInfo& kernel) {
    const auto next = names.lower_bound(kernel.name + "<");
    return kernel.symbol.empty() && next != names.end() && next->starts_with(kernel.name + "<");
  });
  return *all;
}

KernelListing list_kernels(const KernelSource& source, const std::vector<std::string>& instances,
                           const CompileSetting& setting, const Space& space) {
  const std::vector<AxisGroup> sizes(
      space.has(kSizeAxis) || space.condition_reads(kSizeAxis) ? 0 : 1,
      {{kSizeAxis}, {space.vocabulary().at(kSizeAxis)}});
  std::vector<CompileRequest> requests;
  for (const std::string& name : instances.empty() ? std::vector<std::string>(1) : instances)
    requests.push_back(request_at(
        source, name, space.combinations(axes_compiled_in(source, name, space), sizes).front()));
  const CompiledFiles files = compile_all(requests, setting);
  KernelListing listing = joined_listing(files);
  for (std::size_t i = 0; i < instances.size(); ++i) {
    if (!files[i]->error.empty()) listing.failures[instances[i]] = files[i]->error;
    const auto made = listing.instances.find(requests[i].instance);
    if (made != listing.instances.end()) listing.instances[instances[i]] = made->second;
  }
  return listing;
}

std::set<std::string> axes_compiled_in(const KernelSource& source, const std::string& name,
                                       const Space& space) {
  std::set<std::string> axes;
  const auto read = [&](const std::string& text, const char* field, bool may_be_code) {
    for (const std::string& axis : placeholders_in(text)) {
      if (space.has(axis) || (axis == kSizeAxis && (!may_be_code || text.ends_with("={n}")))) {
        axes.insert(axis);
      } else if (!may_be_code || !space.groups().empty()) {
        throw InputError(fmt::format("{}: {} contains {{{}}}, but there is no axis {}.", field,
                                     in_quotes(text), axis, axis));
      }
    }
  };
  read(name, "kernel", false);
  for (const std::string& flag : source.flags) read(flag, "flags", false);
  // With no axes, braces in a macro are C++'s own.
  for (const std::string& define : source.defines) read(define, "defines", true);
  return axes;
}

CompileRequest request_at(KernelSource source, const std::string& name, const Coordinates& at) {
  for (auto* list : {&source.defines, &source.flags}) {
    for (std::string& text : *list) text = filled_in(text, at);
  }
  const std::string filled = filled_in(name, at);
  return {std::move(source), names_an_instance(filled) || is_call(filled) ? filled : ""};
}

std::vector<std::string> instances_asked_of(const KernelSource& source,
                                            const std::vector<KernelChoice>& kernels) {
  std::vector<std::string> instances;
  for (const KernelChoice& kernel : kernels) {
    if (kernel.source == source && !is_tensor_launcher(kernel) &&
        (kernel.is_call || trimmed(kernel.name).ends_with('>')))
      instances.push_back(instance_name(kernel));
  }
  return instances;
}

}  // namespace syncscope
