#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace syncscope {

/// From a file in /proc or /sys: the value of the first line that starts with `key`, or with no
/// key, the first line. Empty when there is none.
std::string read_field(const std::filesystem::path& file, std::string_view key = {});
/// The number at the start of that value.
std::optional<double> read_number(const std::filesystem::path& file, std::string_view key = {});

std::string processor_name(const std::filesystem::path& cpuinfo = "/proc/cpuinfo");

}  // namespace syncscope
