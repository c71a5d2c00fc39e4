#pragma once

#include <string>

#include "app/cli/outputs.h"
#include "core/device/backend.h"
#include "core/io/import/options.h"

namespace syncscope {

// Each gives the exit status, or throws InputError.

int measure_command(Backend& backend, const Plan& plan, const Outputs& outputs);
int show_command(const std::vector<std::string>& files, const ImportOptions& options,
                 const Outputs& outputs);
int compare_command(const std::string& baseline, const std::string& candidate, double threshold,
                    const ImportOptions& options, const Outputs& outputs);
int devices_command(Backend& backend, bool json);
int list_command(Backend& backend, const std::string& device, bool json);

}  // namespace syncscope
