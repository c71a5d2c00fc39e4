#pragma once

#include "app/cli/outputs.h"
#include "core/device/backend.h"
#include "core/io/import/options.h"
#include "core/model/plan.h"

namespace syncscope {

struct CompareRequest {
  std::string baseline;
  std::string candidate;
  double percent = kDefaultThreshold * 100;
  PassRules rules;
  std::vector<std::string> pairs;
};

/// A sweep records no timelines, since the profiler slows launches. This runs its cases once more.
Plan timeline_plan(const Run& run);

// Each gives the exit status, or throws InputError. With no launchers, it runs on this machine.

int measure_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                    const Outputs& outputs, const std::string& plan_file);
int show_command(const std::vector<std::string>& files, const std::string& against,
                 const AuditPlan& choice, const ImportOptions& options, const Outputs& outputs);
int compare_command(const CompareRequest& request, const ImportOptions& options,
                    const Outputs& outputs);
/// `plan` is a survey.
int devices_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                    bool json);
/// `plan` is a survey, with the kernels of the file to list if there is one.
int list_command(Backend& backend, const Plan& plan, const std::vector<std::string>& launchers,
                 bool json);

}  // namespace syncscope
