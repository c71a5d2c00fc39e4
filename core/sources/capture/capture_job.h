#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/sources/capture/loaded_capture.h"

namespace syncscope {

/// A captured kernel or an edit of it, on the capture's memory.
class CaptureJob : public UserJob, public Instance {
 public:
  CaptureJob(std::shared_ptr<LoadedCapture> capture, BoundLaunch launch, const Site& site);

  void launch(Stream& stream) override;
  /// Throws `wrong-result` if it writes what the captured kernel does not.
  CheckResult check(Stream& stream) override;
  void restore(Stream& stream) override;
  void queue_restore(Stream& stream) override;
  LaunchTraits traits() const override { return {.pieces = 1, .works_in_place = works_in_place_}; }
  std::optional<GridSize> grid_size() const override;
  std::vector<std::string> stages() const override { return {"launch"}; }

  Instance& instance() override { return *this; }
  const ArrayUses* known_uses() const override { return &uses_; }
  void rewind() override { use_copy(0); }
  bool was_instance_last() const override { return last_copy_ == 0; }

  std::size_t count_arrays() override { return capture_->arrays().size(); }
  Array open(std::size_t index) override;
  void run(std::optional<std::uint32_t> /*seed*/) override { launch_and_wait(site_.stream); }

 private:
  std::ptrdiff_t shift_of(Size copy) const;
  void use_copy(Size copy);
  Duration launch_and_wait(Stream& stream);

  std::shared_ptr<LoadedCapture> capture_;
  BoundLaunch launch_;
  Site site_;
  bool works_in_place_;
  ArrayUses uses_;
  std::vector<void*> values_;
  std::unique_ptr<Buffer> copies_;  ///< All but the first.
  std::vector<char*> pointers_;     ///< The arguments' words that move from copy to copy.
  std::set<Size> used_copies_;
  Size copy_ = 0;
  Size last_copy_ = 0;
};

}  // namespace syncscope
