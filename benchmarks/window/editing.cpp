#include <fmt/format.h>

#include <QApplication>
#include <algorithm>

#include "benchmarks/window/sections.h"
#include "core/os/files.h"
#include "core/os/temporary_folder.h"
#include "core/report/headline.h"
#include "kernels/system_backend.h"
#include "ui/main_window.h"

namespace syncscope {

void score_editing(Scorecard& card) {
  const std::string what = "From saving an edit of a captured kernel to its verdict";
  SystemBackend backend(sibling_program("syncscope-cli"));
  if (!backend.survey().devices.front().is_gpu) return card.note(what, "it needs a GPU");
  const TemporaryFolder folder("benchmark");
  output_of({sibling_program("syncscope-cli"), "profile", "--capture", "twice", "--capture-to",
             folder.path(), "--", sibling_program("syncscope-audit-replayed"), "4194304"});
  const std::string capture = folder.path() / "twice.launch";
  const std::string file = folder.path() / "edit.cu";
  std::string text = read_text_file(SYNCSCOPE_EDITED);
  write_file(file, text);

  MainWindow window(backend);
  window.show();
  const auto wait_until = [](const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!condition()) {
      if (std::chrono::steady_clock::now() > deadline)
        throw std::runtime_error("an edit got no verdict");
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
  };
  wait_until([&] { return !window.workbench().survey().devices.empty(); });
  window.run({.kernels = {{.source = {capture}}, {.source = {file}, .capture = capture}}});
  Duration longest{};
  for (std::size_t saves = 1; saves <= 5; ++saves) {
    wait_until([&] { return !window.workbench().is_running(); });
    longest = std::max(longest, wall_time_of([&] {
                         write_file(file, text += fmt::format("int save{};\n", saves));
                         wait_until([&] {
                           const Run& run = window.runs().all().back().run;
                           return window.runs().all().size() > saves &&
                                  !edit_sentence(run).empty() &&
                                  std::ranges::count(run.points, "calibrated", &Point::timer) == 2;
                         });
                       }));
  }
  card.add(what, "slowest of five " + format_duration(longest), "2 s",
           longest < std::chrono::seconds(2));
}

}  // namespace syncscope
