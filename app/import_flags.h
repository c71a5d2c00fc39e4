#pragma once

#include <CLI/App.hpp>

#include "core/io/import/options.h"

namespace syncscope {

/// The flags that settle what a table leaves open. Parsing them throws InputError.
inline void add_import_flags(CLI::App& command, ImportOptions& options) {
  command
      .add_option_function<std::string>(
          "--unit",
          [&options](const std::string& name) {
            options.unit = parse_name<TimeUnit>("unit", name == "µs" ? "us" : lower_case(name));
          },
          "The unit of a table's times, where it gives none")
      ->type_name("ns|us|ms|s");
  command
      .add_option_function<std::string>(
          "--decimal",
          [&options](const std::string& name) {
            options.decimal = parse_name<DecimalMark>("decimal", name);
          },
          "A table's decimal mark, where its numbers leave it open")
      ->type_name("point|comma");
}

}  // namespace syncscope
