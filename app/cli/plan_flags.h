#pragma once

#include <CLI/App.hpp>

#include <optional>
#include <string>

#include "core/model/plan.h"

namespace syncscope {

/// The flags that set a plan's fields, or override those of a plan file.
class PlanFlags {
 public:
  void add_device(CLI::App& command);
  /// The help gives the defaults in `defaults`. With none, they are a plan file's.
  void add_measuring(CLI::App& command, const std::optional<Plan>& defaults, bool times_copies);
  void add_axes(CLI::App& command);
  void add_against(CLI::App& command);
  void add_explaining(CLI::App& command);

  /// Throws InputError.
  Plan applied_to(Plan plan) const;

  std::string against() const { return against_.value_or(""); }

 private:
  void apply_axes(Plan& plan) const;

  std::optional<std::string> device_;
  std::optional<std::string> sizes_;
  std::vector<std::string> axes_;
  std::vector<std::string> conditions_;
  std::optional<std::string> against_;
  std::optional<std::string> rank_by_;
  std::optional<std::string> timers_;
  std::optional<std::string> cache_;
  std::optional<double> samples_;
  std::optional<double> precision_;
  std::optional<double> time_limit_;
  std::optional<double> launch_limit_;
  std::optional<double> setup_limit_;
  bool explains_ = false;
  bool has_no_counters_ = false;
};

/// Names between commas. Throws an InputError for an empty list.
std::vector<std::string> name_list(std::string_view field, std::string_view text);

}  // namespace syncscope
