#pragma once

#include <map>
#include <optional>

#include "core/model/plan.h"
#include "core/model/recording.h"

namespace syncscope {

/// Where an audited program's standard streams go.
enum class Attachment {
  captured,         ///< Its output becomes records, and it has no input.
  inherited,        ///< They are ours.
  output_to_error,  ///< They are ours, but its standard output goes to our standard error.
};

/// An import that crashed a child or hung in it.
struct FailedImport {
  std::string file;
  Status status = Status::failed;
  std::string note;
};

/// A plan, and what a process that runs it needs beside it. Only a plan is ever read from a file.
struct Order {
  Plan plan;
  /// The text of the kernels' sources and headers by absolute path, for another machine.
  std::map<std::string, std::string> files;
  /// Set for a child that runs users' kernels: the count of its sweeps' steps that are done.
  std::optional<std::size_t> resume;
  Attachment attachment = Attachment::captured;
  /// What earlier children measured, without the samples.
  std::vector<Point> points;
  std::vector<FailedImport> failed_imports;
  /// The workloads that ended a child in an optional part of a step.
  std::vector<std::string> fragile;
  /// For a child to unpack `files` in. Its parent removes it, since the child may crash.
  std::string folder;
  /// A captured program's output is printed at the other end, so none of it may be left out.
  bool relays_all_output = false;
  /// The same for captured launches; see pack_capture.
  std::map<std::string, std::string> packed_captures;
  /// The files of the launches that each `main` made, by the path of its source file.
  std::map<std::string, std::vector<std::string>> captures_of_main;
  /// Set where the plan's captures are a profile's replays: how many of the first are explained.
  std::optional<std::size_t> explained_replays;
  /// One that this process measured a moment ago. It is never sent to another.
  std::optional<Calibration> calibration;

  /// Whether a window follows the run, here or through a launcher. A terminal does not.
  bool is_watched() const { return attachment == Attachment::captured && !relays_all_output; }
};

}  // namespace syncscope
