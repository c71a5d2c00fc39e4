#include "core/sources/capture/loaded_capture.h"

#include <cmath>

#include "core/analysis/user_code/check_summary.h"
#include "core/device/watchdog.h"
#include "core/model/format.h"
#include "core/sources/capture/element_guess.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

/// Each takes a few launches, and a kernel that changes more is updating them.
constexpr std::size_t kMostProbedArrays = 8;

Extents extents_of(const std::vector<Size>& sides) {
  return {static_cast<unsigned>(sides[0]), static_cast<unsigned>(sides[1]),
          static_cast<unsigned>(sides[2])};
}

BoundLaunch load_original(Device& device, const CaptureFile& file) {
  const CapturedLaunch& launch = file.launch();
  BoundLaunch original{.shape = {extents_of(launch.grid), extents_of(launch.block), launch.shared,
                                 extents_of(launch.cluster), launch.is_cooperative,
                                 launch.carveout}};
  try {
    original.kernel = device.load_kernel(file.read(launch.cubin), launch.symbol);
  } catch (const InputError& error) {
    throw as_point_failure(error);
  } catch (const PointError& error) {
    if (launch.architecture == device.info().architecture) throw;
    throw error.with_note(fmt::format("its code is for {}, the {}, and does not run on {}",
                                      launch.architecture, launch.device,
                                      device.info().architecture));
  }
  original.kernel->configure(original.shape);
  return original;
}

std::string refusal_of(const CapturedLaunch& launch, const std::string& reason) {
  const std::string& unsaved = launch.unsaved;
  return fmt::format(
      "the capture does not reproduce: {}{}", reason,
      unsaved.empty() ? "" : "; it may use " + unsaved + ", which a capture cannot hold");
}

/// The same memory as another array's type.
Array typed_like(Array raw, const Array& model) {
  raw.view.count = raw.bytes().count / size_of(model.view.scalar);
  raw.view.scalar = model.view.scalar;
  return raw;
}

}  // namespace

LoadedCapture::LoadedCapture(const Site& site, std::shared_ptr<const CaptureFile> file,
                             Buffer& staging, bool is_edited)
    : site_(site),
      file_(std::move(file)),
      is_edited_(is_edited),
      tools_(site.device, site.stream),
      original_(load_original(site.device, *file_)),
      memory_(site.device, site.stream, *file_, *original_.kernel, staging) {
  const std::vector<CapturedRegion>& regions = file_->launch().regions;
  const auto hash_of = [&](std::size_t i) {
    return regions[i].variable.empty() || !is_edited
               ? 0
               : tools_.survey(live({i, 0, regions[i].size})).hash;
  };
  std::vector<std::uint64_t> initial(regions.size());
  for (std::size_t i = 0; i < regions.size(); ++i) initial[i] = hash_of(i);
  memory_.load();
  for (std::size_t i = 0; i < regions.size(); ++i) {
    if (hash_of(i) != initial[i]) set_variables_.insert(i);
  }
  original_.places = memory_.places();
  reproduce();
  find_overwritten();
  if (writes_nothing() && !file_->launch().unsaved.empty())
    refuse("it writes none of the saved memory, so there is nothing to check it by");
  if (is_edited) tighten_tolerance();
}

Array LoadedCapture::live(const RegionPart& extent) const {
  return raw_array(memory_.places()[extent.region] + extent.offset, extent.size);
}

void LoadedCapture::run_original() {
  throw_if_stopped(site_.request.stop);
  std::vector<void*> values;
  for (std::string& value : original_.values) values.push_back(value.data());
  const Watchdog::Watch watch(site_.request.watchdog);
  original_.kernel->launch(site_.stream, original_.shape, values.data());
  site_.stream.synchronize();
}

void LoadedCapture::start_afresh() {
  original_.values = memory_.arguments(original_.places);
  arrays_ = arrays_of(*file_, memory_);
  spans_.clear();
  agreement_ = "bit for bit";
  largest_error_ = 0;
  varies_in_order_ = false;
  const std::vector<RegionPart> changed = changed_extents(file_->launch());
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    for (const RegionPart& stretch : changed) {
      if (const std::optional<RegionPart> part = overlap_of(arrays_[i].extent, stretch))
        spans_.push_back({*part, i, tools_.copy_of(live(*part))});
    }
  }
  start_hash_ = memory_.hash(tools_);
}

void LoadedCapture::restore_all() {
  for (const Span& span : spans_)
    ArrayTools::queue_copy(site_.stream, span.start, live(span.extent));
  site_.stream.synchronize();
  is_dirty = false;
}

void LoadedCapture::queue_restore(Stream& stream, const RegionPlaces& places,
                                  std::ptrdiff_t shift) const {
  for (const auto& [extent, array, start, matters] : spans_) {
    const bool is_copied = file_->launch().regions[extent.region].variable.empty();
    if (matters)
      stream.copy(places[extent.region] + extent.offset + (is_copied ? shift : 0), start.view.data,
                  {extent.size});
  }
}

std::vector<std::size_t> LoadedCapture::restored_arrays() const {
  std::vector<std::size_t> restored;
  for (const Span& span : spans_) {
    if (span.matters && std::ranges::count(restored, span.array) == 0)
      restored.push_back(span.array);
  }
  return restored;
}

/// From the outputs, where it has them.
void LoadedCapture::guess_types() {
  constexpr Size kSample = 4 * kKi;
  std::vector<std::byte> sample;
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    CapturedArray& array = arrays_[i];
    const auto span = std::ranges::find(spans_, i, &Span::array);
    // A variable may be a struct of settings, and has too few values to tell.
    const bool is_setting =
        span == spans_.end() && !file_->launch().regions[array.extent.region].variable.empty();
    if (array.scalar || array.holds_pointers || is_setting) continue;
    const RegionPart from = span != spans_.end() ? span->extent : array.extent;
    const auto* const data = static_cast<std::byte*>(live(from).view.data);
    // A matrix may start with a row that is unlike the rest.
    const Size first = std::min(from.size, kSample);
    const Size middle = from.size / 2 / kSample * kSample;
    sample.resize(first + (middle > 0 ? kSample : 0));
    site_.stream.copy(sample.data(), data, {first});
    if (middle > 0) site_.stream.copy(&sample[first], data + middle, {kSample});
    site_.stream.synchronize();
    array.scalar = guess_real_type(sample);
  }
}

void LoadedCapture::refuse(const std::string& reason) const {
  throw PointError(Status::failed, refusal_of(file_->launch(), reason));
}

/// Empty if rounding or the order of atomics explains it.
std::string LoadedCapture::disagreement(std::size_t array, const Array& ours, const Array& saved) {
  if (tools_.compare(ours, saved, {}).wrong == 0) return {};
  const Array model = arrays_[array].at(memory_.places());
  const Array actual = typed_like(ours, model);
  const Array expected = typed_like(saved, model);
  const Difference difference = tools_.compare(actual, expected, {usual_tolerance(model.digits)});
  if (difference.wrong == 0 && model.digits > 0) {
    largest_error_ = std::max(largest_error_, difference.largest);
    if (!varies_in_order_) agreement_ = "to within " + format_error(largest_error_);
    return {};
  }
  if (tools_.survey(actual).unordered_hash == tools_.survey(expected).unordered_hash) {
    varies_in_order_ = true;
    agreement_ = "in another order";
    return {};
  }
  return fmt::format("{} differs from the saved output in {} of {} values",
                     arrays_[array].name(file_->launch(), {}), difference.wrong, difference.count);
}

bool LoadedCapture::varies() {
  std::array<std::uint64_t, 3> hashes{};
  for (std::uint64_t& hash : hashes) {
    restore_all();
    run_original();
    hash = memory_.hash(tools_);
  }
  return std::ranges::count(hashes, hashes[0]) < std::ssize(hashes);
}

void LoadedCapture::reproduce() {
  std::string fault = try_to_reproduce();
  if (fault.empty()) return;
  if (varies())
    refuse(fault + "; its outputs also vary from launch to launch, with the order of its threads");
  if (!memory_.leave_doubtful_words()) refuse(fault);
  memory_.load();
  if (!try_to_reproduce().empty()) refuse(fault);
}

std::string LoadedCapture::try_to_reproduce() {
  start_afresh();
  try {
    run_original();
  } catch (const PointError& error) {
    if (error.status() != Status::failed) throw;
    throw error.with_note(refusal_of(file_->launch(), error.what()));
  }
  guess_types();
  const std::vector<RegionPart> changed = changed_extents(file_->launch());
  // Each stretch keeps its alignment, so that its arrays can be read as their types.
  constexpr Size kAlignment = 16;
  std::vector<Size> offsets;
  Size end = 0;
  for (const RegionPart& stretch : changed) {
    offsets.push_back(end + (file_->launch().regions[stretch.region].address - end) % kAlignment);
    end = offsets.back() + stretch.size;
  }
  const auto saved = site_.device.allocate(MemoryKind::device, {end + 1});
  const auto place_of = [&](std::size_t region, Size offset) {
    const auto after = std::ranges::upper_bound(
        changed, std::pair(region, offset), {},
        [](const RegionPart& one) { return std::pair(one.region, one.offset); });
    const auto index = static_cast<std::size_t>(after - changed.begin()) - 1;
    return saved->data() + offsets[index] + (offset - changed[index].offset);
  };
  memory_.load_outputs(place_of);
  for (const Span& span : spans_) {
    const RegionPart& extent = span.extent;
    const Array expected = raw_array(place_of(extent.region, extent.offset), extent.size);
    if (std::string fault = disagreement(span.array, live(extent), expected); !fault.empty())
      return fault;
  }
  // A chunk may hold parts of several arrays, of which the launch changed only one.
  std::erase_if(spans_, [&](const Span& span) {
    return tools_.compare(live(span.extent), span.start, {}).wrong == 0;
  });
  for (const Span& span : spans_) arrays_[span.array].use = ArrayUse::updated;
  restore_all();
  return memory_.hash(tools_) == start_hash_
             ? ""
             : "the replay writes memory that the program's launch left as it was";
}

/// Whether it writes an array, and the outputs do not depend on what that held. If so, the array
/// starts from other values from now on.
bool LoadedCapture::is_overwritten(std::size_t index) {
  CapturedArray& array = arrays_[index];
  const Array now = array.at(memory_.places());
  run_original();
  const Array right = tools_.copy_of(now);
  const std::uint64_t outputs = memory_.hash(tools_);
  restore_all();
  // Only values that are near the real ones are safe, should the kernel read them.
  if (now.digits > 0) tools_.transform(right, now, {.jitter = 1, .is_by_index = true});
  if (now.digits == 0) site_.stream.clear(now.view.data, now.bytes());
  const Array other = tools_.copy_of(live(array.extent));
  run_original();
  const std::uint64_t unwritten = tools_.compare(now, right, {}).wrong;
  const std::uint64_t written = tools_.compare(now, typed_like(other, now), {}).wrong;
  bool is_so =
      written > 0 && written + unwritten == tools_.compare(typed_like(other, now), right, {}).wrong;
  ArrayTools::queue_copy(site_.stream, right, now);
  is_so = is_so && memory_.hash(tools_) == outputs;
  if (is_so) {
    std::erase_if(spans_, [&](const Span& span) { return span.array == index; });
    spans_.push_back({array.extent, index, other, now.digits == 0});
    array.use = unwritten == 0 && now.digits > 0 ? ArrayUse::overwritten : ArrayUse::updated;
  } else {
    // It puts back the outputs that had their values already.
    restore_all();
    run_original();
  }
  restore_all();
  return is_so;
}

void LoadedCapture::find_overwritten() {
  const bool seemed_idle = writes_nothing();
  const auto probe_where = [&](const auto& test) {
    std::vector<std::size_t> chosen;
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      if (!arrays_[i].is_const && !arrays_[i].holds_pointers && test(arrays_[i]))
        chosen.push_back(i);
    }
    for (const std::size_t i : chosen.size() <= kMostProbedArrays ? chosen : std::vector<Size>()) {
      if (is_overwritten(i)) {
        start_hash_ = memory_.hash(tools_);
      } else {
        reset();
      }
    }
  };
  const auto holds_reals = [](const CapturedArray& one) {
    return is_real(one.scalar.value_or(Scalar::u8));
  };
  probe_where([&](const auto& one) { return one.use != ArrayUse::read && holds_reals(one); });
  const auto is_unchanged = [](const CapturedArray& one) {
    return one.use == ArrayUse::read && one.parameter;
  };
  if (is_edited_ || seemed_idle)
    probe_where([&](const auto& one) { return is_unchanged(one) && holds_reals(one); });
  // Zeros may be invalid as indices, so this is the last resort.
  if (is_edited_ && writes_nothing()) probe_where(is_unchanged);
  // An edit may write any part of an output.
  for (const std::size_t i : is_edited_ ? restored_arrays() : std::vector<std::size_t>()) {
    std::erase_if(spans_, [&](const Span& span) { return span.array == i; });
    spans_.push_back({arrays_[i].extent, i, tools_.copy_of(live(arrays_[i].extent))});
  }
}

void LoadedCapture::tighten_tolerance() {
  run_original();
  double tightest = 0;
  bool passes_idle = !spans_.empty();
  for (const Span& span : spans_) {
    const Array now = arrays_[span.array].at(memory_.places());
    const Difference change =
        tools_.compare(typed_like(span.start, now), now, {usual_tolerance(now.digits)});
    passes_idle = passes_idle && now.digits > 0 && change.wrong == 0;
    tightest = std::max({tightest, change.largest / 16, std::ldexp(8.0, -now.digits)});
  }
  if (passes_idle) tolerance_ = tightest;
  restore_all();
}

std::string LoadedCapture::first_change(const std::vector<std::string>& names) {
  const CapturedLaunch& launch = file_->launch();
  for (const RegionPart& zone : memory_.guard_zones()) {
    if (tools_.survey(live(zone)).high == 0) continue;
    const auto before = std::find_if(arrays_.rbegin(), arrays_.rend(), [&](const auto& array) {
      return array.extent.region == zone.region;
    });
    return "it writes past the end of " + before->name(launch, names);
  }
  std::vector<std::uint64_t> changed;
  for (const CapturedArray& array : arrays_)
    changed.push_back(tools_.survey(live(array.extent)).hash);
  memory_.load();
  restore_all();
  for (std::size_t i = 0; i < arrays_.size(); ++i) {
    if (tools_.survey(live(arrays_[i].extent)).hash != changed[i])
      return fmt::format("it changes {}, which the captured kernel leaves as it is",
                         arrays_[i].name(launch, names));
  }
  return "it writes outside its arrays";
}

std::string LoadedCapture::reset(const std::vector<std::string>& names) {
  restore_all();
  if (memory_.hash(tools_) == start_hash_) return {};
  std::string change = first_change(names);
  if (memory_.hash(tools_) != start_hash_) memory_.load();
  restore_all();
  return change;
}

}  // namespace syncscope
