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
  void add_measuring(CLI::App& command);

  /// Throws InputError.
  Plan applied_to(Plan plan) const;
  std::string device() const { return device_.value_or(""); }

 private:
  std::optional<std::string> device_;
  std::optional<std::string> sizes_;
  std::optional<std::string> timers_;
  std::optional<std::string> cache_;
  std::optional<double> samples_;
  std::optional<double> precision_;
  std::optional<double> time_limit_;
  std::optional<double> launch_limit_;
};

/// Names between commas. Throws an InputError for an empty list.
std::vector<std::string> name_list(std::string_view field, std::string_view text);

}  // namespace syncscope
