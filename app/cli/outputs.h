#pragma once

#include <CLI/App.hpp>

#include <string>

#include "app/program.h"
#include "core/analysis/comparison.h"
#include "core/io/kept_results.h"
#include "core/model/recording.h"

namespace syncscope {

/// Where the user wants the results. "-" is standard output.
class Outputs {
 public:
  void add_json(CLI::App& command);
  void add_for_comparison(CLI::App& command);
  void add_for_runs(CLI::App& command);
  void add_sarif(CLI::App& command);

  bool json() const { return json_; }

  /// Whether standard output carries something other than the report that people read.
  bool claims_standard_output() const;

  bool wants_trace() const { return !trace_.empty(); }
  bool wants_points() const { return !csv_.empty() || !samples_csv_.empty() || !save_.empty(); }
  /// Empty unless a recording goes to a file.
  std::filesystem::path recording_file() const;
  /// Throws InputError for outputs that cannot work or would destroy something, before anything is
  /// measured.
  void check(const std::vector<std::filesystem::path>& inputs) const;

  // Each tries every output, even after one has failed.

  ExitStatus write(const Recording& recording, ResultWriter& writer) const;
  /// False if an output failed.
  bool write(const Comparison& comparison) const;

 private:
  std::vector<std::string> paths() const {
    return {csv_, samples_csv_, markdown_, save_, trace_, sarif_};
  }

  std::string csv_;
  std::string samples_csv_;
  std::string markdown_;
  std::string save_;
  std::string trace_;
  std::string sarif_;
  bool json_ = false;
  bool full_ = false;
};

}  // namespace syncscope
