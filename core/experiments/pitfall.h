#pragma once

#include <string>
#include <vector>

#include "core/model/device_info.h"
#include "core/model/finding.h"
#include "core/model/plan.h"

namespace syncscope {

class Lab;

struct PitfallParameter {
  std::string name;
  std::string description;
  Size on_gpu = 1;
  Size on_cpu = 1;
  Size least = 1;
  Size most = 1;
};

/// A timing mistake or a race, and the experiment that runs the wrong way and the right way.
struct Pitfall {
  FindingKind kind;
  std::string name{kind.id};
  std::string title{kind.title};  ///< In the words of someone who has the problem.
  std::string explanation;
  std::string wrong_code;
  std::string right_code;
  std::vector<PitfallParameter> parameters;
  bool needs_gpu = false;
  Finding (*run)(Lab&) = nullptr;
  void (*probe)(Lab&) = nullptr;  ///< Its part in a fresh process; see Lab::probe.
};

/// The classic cases first.
const std::vector<Pitfall>& pitfalls();
inline constexpr std::size_t kClassicPitfalls = 6;

Parameters default_parameters(const Pitfall& pitfall, const DeviceInfo& device);

/// `variant`, with the id, the title and any other text that it lacks from the pitfall's row.
FindingKind pitfall_variant(const FindingKind& pitfall, FindingKind variant);

}  // namespace syncscope
