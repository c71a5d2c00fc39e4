#include "core/engine/program_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <system_error>
#include <thread>

#include "core/model/axis.h"
#include "core/model/errors.h"

namespace syncscope {
namespace {

/// Asks a program to end, more firmly as time passes.
class Escalation {
 public:
  /// A terminal's Ctrl+C has reached a program in our group already, and a second one may cut its
  /// clean-up short.
  explicit Escalation(bool shares_terminal) : next_(shares_terminal ? 1 : 0) {}

  void press(const Process& program) {
    using std::chrono::milliseconds;
    constexpr std::array kSteps{std::pair{milliseconds(0), SIGINT},
                                std::pair{milliseconds(1000), SIGTERM},
                                std::pair{milliseconds(3000), SIGKILL}};
    const auto now = std::chrono::steady_clock::now();
    began_ = std::min(began_, now);
    if (next_ < kSteps.size() && now - began_ >= kSteps[next_].first)
      program.signal(kSteps[next_++].second);
  }

 private:
  std::size_t next_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::time_point::max();
};

}  // namespace

Process start_program(const AuditPlan& plan, const Coordinates& at, ProcessOptions options) {
  std::vector<std::string> command = plan.command;
  for (std::string& word : command) word = filled_in(word, at);
  options.folder = plan.folder;
  // A program that has our terminal must stay in its group to read from it.
  options.own_group = options.attachment == Attachment::captured;
  try {
    return Process(command, options);
  } catch (const std::system_error& error) {
    const std::string& name = command.front();
    std::error_code ignored;
    const bool is_here = name.find('/') == std::string::npos && !name.empty() &&
                         is_regular_file(std::filesystem::path(plan.folder) / name, ignored);
    throw StartError(
        fmt::format("Cannot start {}: {}.{}", in_quotes(name), error.code().message(),
                    is_here ? " For the one in this folder, write ./" + name + "." : ""));
  }
}

trace::Time follow_program(Process& program, Attachment attachment, OutputRelay relay,
                           const std::function<bool()>& must_end,
                           const std::function<bool()>& may_run_on) {
  const auto relay_output = [&](Duration timeout) {
    std::string output;
    program.exchange(output, timeout);
    const std::string errors = program.take_errors();
    relay.add(output, false);
    relay.add(errors, true);
    return !output.empty() || !errors.empty();
  };
  Escalation escalation(attachment != Attachment::captured);
  program.close_input();
  while (!program.has_ended()) {
    relay_output(std::chrono::milliseconds(10));
    if (must_end()) {
      escalation.press(program);
    } else if (may_run_on && may_run_on()) {
      break;
    }
  }
  const trace::Time ended = trace_clock();
  // Not until the pipes close: something that the program started may hold them for ever.
  constexpr int kMostLastReads = 32;
  for (int reads = 0; reads < kMostLastReads && relay_output({});) ++reads;
  relay.finish();
  // Ctrl+C can end the program a moment before it comes to us as a request to stop.
  if (attachment != Attachment::captured && !must_end())
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  return ended;
}

}  // namespace syncscope
