#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/sources/capture/captured_arrays.h"
#include "core/sources/check/user_workload.h"

namespace syncscope {

/// A kernel with its arguments, ready to run on a capture's memory.
struct BoundLaunch {
  std::shared_ptr<LoadedKernel> kernel;
  LaunchShape shape;
  RegionPlaces places;
  std::vector<std::string> values;  ///< The bytes of each parameter.
  std::vector<std::string> names;   ///< Theirs, where they are known.
};

/// A captured launch on a device, which has reproduced its outputs. The captured kernel and its
/// edits all run on this one memory. Its calls throw PointError.
class LoadedCapture {
 public:
  /// Throws `failed` if it does not reproduce them. With `is_edited` it also finds the outputs that
  /// already held their values, so that an edit cannot pass on those.
  LoadedCapture(const Site& site, std::shared_ptr<const CaptureFile> file, Buffer& staging,
                bool is_edited);

  const CaptureFile& file() const { return *file_; }
  const CaptureMemory& memory() const { return memory_; }
  const std::vector<CapturedArray>& arrays() const { return arrays_; }
  const BoundLaunch& original() const { return original_; }
  /// Whether the program had changed a variable from its initialiser.
  bool was_set(std::size_t region) const { return set_variables_.contains(region); }

  /// "bit for bit", or how else the outputs agreed.
  const std::string& agreement() const { return agreement_; }
  bool writes_nothing() const { return spans_.empty(); }
  /// Whether its integer outputs come in another order each time.
  bool varies_in_order() const { return varies_in_order_; }
  /// Set where the usual one would pass a kernel that does nothing.
  std::optional<double> tolerance() const { return tolerance_; }

  /// The arrays whose old values matter, which each launch must get back.
  std::vector<std::size_t> restored_arrays() const;
  /// `shift` is the distance to a copy of the memory's block.
  void queue_restore(Stream& stream, const RegionPlaces& places, std::ptrdiff_t shift = 0) const;
  /// Puts all of it as it was at first. If more had changed than the captured kernel writes, this
  /// says what.
  std::string reset(const std::vector<std::string>& names = {});

  bool is_dirty = false;  ///< A launch has run since the last restore.

 private:
  /// Memory that the launch writes, with the values that it starts from.
  struct Span {
    RegionPart extent;
    std::size_t array = 0;
    Array start;
    bool matters = true;  ///< Otherwise the outputs do not depend on those values.
  };

  Array live(const RegionPart& extent) const;
  void run_original();
  void restore_all();
  void start_afresh();
  void guess_types();
  void reproduce();
  /// Empty if it gives the saved outputs.
  std::string try_to_reproduce();
  bool varies();
  std::string disagreement(std::size_t array, const Array& ours, const Array& saved);
  [[noreturn]] void refuse(const std::string& reason) const;
  void find_overwritten();
  bool is_overwritten(std::size_t index);
  void tighten_tolerance();
  std::string first_change(const std::vector<std::string>& names);

  Site site_;
  std::shared_ptr<const CaptureFile> file_;
  bool is_edited_;
  ArrayTools tools_;
  BoundLaunch original_;
  CaptureMemory memory_;
  std::vector<CapturedArray> arrays_;
  std::vector<Span> spans_;
  std::set<std::size_t> set_variables_;
  std::uint64_t start_hash_ = 0;
  std::string agreement_ = "bit for bit";
  double largest_error_ = 0;
  bool varies_in_order_ = false;
  std::optional<double> tolerance_;
};

}  // namespace syncscope
