#include "core/sources/capture/edit_workload.h"

#include "core/findings/capture_kinds.h"
#include "core/model/axis.h"
#include "core/model/format.h"
#include "core/model/names.h"
#include "core/model/size_list.h"
#include "core/model/symbols.h"
#include "core/sources/capture/capture_job.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/users_source.h"

namespace syncscope {

EditInstances::EditInstances(const KernelChoice& choice, const CaptureFile& capture,
                             const SourceContext& context)
    : name(choice.name) {
  const std::string& symbol = capture.launch().symbol;
  if (name.empty()) name = symbol.starts_with("_Z") ? demangle_symbol(symbol).name : symbol;
  axes = axes_compiled_in(choice.source, name, context.space);
  const std::vector<Coordinates> places = context.space.combinations(axes);
  require_few_instances(places.size(), axes);
  std::vector<CompileRequest> requests;
  requests.reserve(places.size());
  for (const Coordinates& at : places) requests.push_back(request_at(choice.source, name, at));
  const CompiledFiles files = compile_all(requests, compile_setting(context));
  listing = joined_listing(files);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (!files[i]->error.empty()) {
      failures[places[i]] = first_error_in(files[i]->error);
      continue;
    }
    const std::vector<KernelInfo>& kernels = files[i]->listing.kernels;
    // Of overloads, the one that was captured.
    const auto same = std::ranges::find(kernels, symbol, &KernelInfo::symbol);
    const bool is_same = same != kernels.end() && template_name(same->name) == name;
    built.try_emplace(places[i], choice, capture, files[i],
                      is_same ? *same : find_kernel(files[i]->listing, filled_in(name, places[i])),
                      context.space);
  }
}

EditWorkload::EditWorkload(WorkloadInfo info, KernelChoice choice,
                           std::shared_ptr<PlannedCapture> capture,
                           std::shared_ptr<CaptureShelf> shelf, EditInstances instances,
                           int multiprocessors)
    : CaptureWorkload(std::move(info), std::move(choice), std::move(capture), std::move(shelf)),
      instances_(std::move(instances)),
      multiprocessors_(multiprocessors) {}

const EditedLaunch& EditWorkload::instance_at(Coordinates at) const {
  std::erase_if(at, [&](const auto& entry) { return !instances_.axes.contains(entry.first); });
  if (const auto found = instances_.built.find(at); found != instances_.built.end())
    return found->second;
  throw PointError(Status::failed, instances_.failures.at(at));
}

AxisRoles EditWorkload::axes_in(const Space& space) const {
  space.require_sizes(kBlockAxis, 1, kMostBlockThreads, "a block");
  const bool has_blocks = !trimmed(given().blocks).empty();
  if (has_blocks && space.has(kBlockAxis))
    throw InputError("axis block: it is given twice, as an axis and as blocks.");
  // The capture fixes the problem, so all that varies is tuning.
  AxisRoles roles;
  for (const auto& axes : {instances_.axes, instances_.built.begin()->second.axes_read(space)}) {
    for (const std::string& axis : axes) roles[axis] = Role::tuning;
  }
  if (has_blocks || space.has(kBlockAxis)) roles[kBlockAxis] = Role::tuning;
  return roles;
}

std::vector<AxisGroup> EditWorkload::built_in_axes(const DeviceInfo& /*device*/) const {
  if (trimmed(given().blocks).empty()) return {};
  return {axis_of_sizes(kBlockAxis, parse_sizes(given().blocks, "blocks"))};
}

Work EditWorkload::work(const Coordinates& at) const {
  Work work = CaptureWorkload::work(at);
  try {
    const KernelLaunch launch = instance_at(at).at(at, multiprocessors_);
    work.bytes = launch.bytes;
    work.flops = launch.flops;
  } catch (const PointError&) {  // NOLINT(bugprone-empty-catch)
    // Preparing this case fails, and says why.
  }
  return work;
}

void EditWorkload::introduce(Device& /*device*/, const std::vector<Coordinates>& cases,
                             const Emit& emit) const {
  emit(instances_.listing);
  if (cases.size() > 1) return;
  try {
    const EditedLaunch& edit = instance_at(cases.front());
    const LaunchShape shape = edit.at(cases.front(), multiprocessors_).shape;
    const Bytes spills = edit.kernel().spills;
    Finding finding = make_finding(
        kEditAsUsed, "workload"_is(info().title), "grid"_is(format_extents(shape.grid)),
        "block"_is(format_extents(shape.block)), "registers"_is(edit.kernel().registers),
        "spills"_is(only_if(spills.count > 0, spills)));
    finding.subject = info().title;
    emit(std::move(finding));
  } catch (const PointError&) {  // NOLINT(bugprone-empty-catch)
    // Its points say what is wrong.
  }
}

BoundLaunch EditWorkload::bind(const LoadedCapture& loaded, const Site& site) const {
  if (loaded.writes_nothing() || loaded.varies_in_order())
    throw PointError(
        Status::failed,
        fmt::format("it cannot be checked, because the captured kernel {}",
                    loaded.writes_nothing() ? "writes nothing"
                                            : "gives its outputs in another order each time"));
  return instance_at(site.request.at).bind(loaded, site);
}

std::optional<Matchup> EditWorkload::matchup_at(const Site& site) const {
  Site alone = site;
  alone.request.copies = 1;
  const std::shared_ptr<LoadedCapture> loaded = load(alone);
  const std::optional<double> tolerance = tolerance_of(given());
  Matchup matchup{[this, alone](std::uint32_t seed) { return instantiate(alone, seed); },
                  [loaded, alone](std::uint32_t) -> std::unique_ptr<Instance> {
                    return std::make_unique<CaptureJob>(loaded, loaded->original(), alone);
                  },
                  {capture().title, tolerance ? tolerance : loaded->tolerance()},
                  true,
                  true,
                  site.request.watchdog};
  matchup.is_captured = true;
  for (std::size_t i = 0; i < loaded->arrays().size(); ++i) matchup.kernel_pairs[i] = i;
  return matchup;
}

}  // namespace syncscope
