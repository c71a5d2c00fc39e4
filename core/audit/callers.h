#pragma once

#include <set>
#include <string_view>

#include "core/audit/trace.h"

namespace syncscope::audit {

/// Whether a module belongs to the system, CUDA, an interpreter or an installed package.
bool is_library_module(std::string_view path);

/// The frames of a clock read that are the program's own. Empty if a library read the clock for
/// its own ends.
Site reading_frames(const ProcessTrace& process, SiteId site);

/// Where the program made a CUDA call, past the runtime, its stubs and any framework.
std::string calling_place(const ProcessTrace& process, SiteId site);

/// "main.cu:31", or with no debug information "main (a.out+0x8e10)".
std::string place_of(const ProcessTrace& process, const Frame& frame);

/// The files of the program's own frames, as its debug information or its interpreter names them.
std::set<std::string> own_sources(const ProcessTrace& process);

/// "scale<float>" for "void ns::scale<float>(float*)". Long template arguments are cut.
std::string short_name(std::string_view function);

}  // namespace syncscope::audit
