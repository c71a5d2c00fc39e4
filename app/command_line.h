#pragma once

#include <CLI/CLI.hpp>

#include <iostream>
#include <optional>
#include <sstream>

#include "app/program.h"
#include "core/model/safe_text.h"

namespace syncscope {

inline constexpr const char* kExitStatusHelp =
    "Exit status: 0 done; 1 a point, the run or an audited or profiled program failed,\na "
    "candidate "
    "does not pass, or an audit found a fault; 2 wrong usage, unreadable\ninput or an output that "
    "cannot be written; 130 interrupted.";

/// Gives the exit status if there is nothing more to do, as after --help or a wrong flag.
inline std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    // The message repeats the user's words.
    std::ostringstream message;
    const int status = app.exit(error, std::cout, message);
    std::cerr << printable(message.str());
    return status == 0 ? kDone : kBadInput;
  }
}

}  // namespace syncscope
