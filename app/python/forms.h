#pragma once

#include <string_view>

#include "core/io/json.h"

namespace syncscope {

/// A recording of one run, in a form that syncscope_render names. Throws InputError.
Json in_form(const Recording& recording, std::string_view form);

}  // namespace syncscope
