#pragma once

#include <string>
#include <string_view>

#include "core/model/plan.h"

namespace syncscope {

enum class Layout { indented, one_line };

/// Checks the form and the ranges; names are looked up when it runs. Throws InputError.
Plan parse_plan(std::string_view text);
std::string format_plan(const Plan& plan, Layout layout = Layout::indented);

// Settings as users give them, in a plan or on the command line. Each throws InputError.
std::size_t samples_setting(double count);
std::size_t ordinal_setting(std::string_view field, double number);
double precision_setting(double percent);
Duration seconds_setting(std::string_view field, double seconds);

}  // namespace syncscope
