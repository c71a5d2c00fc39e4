#pragma once

#include <string>
#include <vector>

#include "core/model/order.h"
#include "core/model/words.h"

namespace syncscope {

/// The words of a command as a user types it. Quotes and backslashes group, and nothing else is
/// special: no shell sees it. Throws an InputError that starts with `field`.
std::vector<std::string> split_words(std::string_view text, std::string_view field);

/// The command that serves an order through a launcher such as "ssh gpu1". A launcher whose last
/// word is a syncscope-cli says for itself where the program is. Throws InputError.
std::vector<std::string> launcher_command(std::string_view launcher);

}  // namespace syncscope
