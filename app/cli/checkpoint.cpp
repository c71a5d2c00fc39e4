#include "app/cli/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <system_error>

#include "app/program.h"
#include "core/analysis/findings.h"
#include "core/io/recording_file.h"
#include "core/model/errors.h"
#include "core/os/files.h"

namespace syncscope {

Checkpoint::Checkpoint(const std::filesystem::path& recording) : path_(recording) {
  for (int attempt = 1; !path_.empty() && !start_of_file(path_).empty(); ++attempt) {
    path_ = recording;
    path_.replace_extension(
        fmt::format(".partial{}.syncscope", attempt == 1 ? "" : std::to_string(attempt)));
    is_beside_ = true;
  }
}

bool Checkpoint::is_due(std::size_t points) const {
  return !path_.empty() && points > points_ && Clock::now() >= next_;
}

void Checkpoint::save(Recording recording) {
  const Clock::time_point began = Clock::now();
  points_ = 0;
  for (Run& run : recording.runs) {
    points_ += run.points.size();
    if (run.finish.outcome == Outcome::running)
      std::ranges::move(analyse(run), std::back_inserter(run.findings));
  }
  try {
    write_file(path_, format_recording(recording));
    next_ = Clock::now() +
            std::max<Clock::duration>(10 * (Clock::now() - began), std::chrono::milliseconds(100));
  } catch (const InputError& error) {
    say(std::string(error.what()) + " The run goes on, and is saved only when it ends.");
    next_ = Clock::time_point::max();
  }
}

void Checkpoint::discard() const {
  if (std::error_code ignored; is_beside_) std::filesystem::remove(path_, ignored);
}

}  // namespace syncscope
