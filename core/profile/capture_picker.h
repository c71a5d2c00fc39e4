#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/plan.h"
#include "core/profile/step_length.h"
#include "core/trace/trace.h"

namespace syncscope::trace {

/// Decides, as a program runs, which launches to capture. Their times are not known yet, so it
/// takes the first of each kernel and shape, and later ones for as long as that is cheap. The
/// choice among them is made afterwards.
class CapturePicker {
 public:
  explicit CapturePicker(const Plan& plan);

  struct Pick {
    std::size_t kernel = 0;
    std::pair<Shape, std::uint32_t> group;
    std::size_t launch = 0;  ///< Which of its kernel's, from 1.
    bool is_extra = false;   ///< Its group has a capture already.
  };

  std::size_t id_of(const std::string& symbol);
  /// Whether its launches are told apart by their call sites.
  bool needs_site(std::size_t kernel) const;
  /// Call it for every launch, in order.
  std::optional<Pick> count(std::size_t id, const Shape& shape, std::uint32_t site);

  bool has_time_for(const Pick& pick) const { return !pick.is_extra || extra_time_ > Duration{}; }
  void note_pause(const Pick& pick, Duration length);
  /// It could not be captured just now, so the next of its group is tried.
  void try_again(const Pick& pick);

 private:
  struct Group {
    std::size_t count = 0;
    std::size_t failures = 0;
    bool is_taken = false;
  };
  struct Kernel {
    bool is_saved = false;
    bool is_replayed = false;
    std::size_t count = 0;
    std::size_t step_attempts = 0;
    std::size_t groups_taken = 0;
    Size most_blocks = 0;
    std::map<std::pair<Shape, std::uint32_t>, Group> groups;
  };

  bool is_named(std::size_t id);
  static bool admits_group(Kernel& kernel, const Group& group, const Shape& shape);

  CaptureChoice saved_;
  std::optional<std::vector<std::string>> replayed_;  ///< With no patterns, all kernels are.
  Duration extra_time_;
  std::map<std::string, std::size_t> ids_;
  std::vector<Kernel> kernels_;
  StepLength steps_;
};

}  // namespace syncscope::trace
