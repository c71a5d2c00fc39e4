#include <QApplication>
#include <QKeyEvent>
#include <QTemporaryDir>
#include <random>

#include "benchmarks/window/made_up_trace.h"
#include "benchmarks/window/sections.h"
#include "core/io/recording_file.h"
#include "core/os/files.h"
#include "core/profile/profile_analysis.h"
#include "kernels/system_backend.h"
#include "ui/charts/timeline_view.h"
#include "ui/main_window.h"
#include "ui/pages/program_page.h"

namespace syncscope {
namespace {

void write_made_up_profile(const std::string& file) {
  trace::Analysis analysis = trace::profile_trace(made_up_trace(10'000));
  Run run{.start = {.plan = {.task = Task::profile}},
          .points = analysis.points,
          .timelines = {analysis.timeline},
          .findings = analysis.findings,
          .finish = {Outcome::completed}};
  run.apply(analysis.report);
  write_file(file, format_recording({{std::move(run)}}));
}

/// Until the window has been painted.
Duration time_to_show(const std::function<void()>& action) {
  return wall_time_of([&] {
    action();
    QApplication::processEvents();
  });
}

void score_times(Scorecard& card, const std::string& what, std::vector<Duration> times,
                 Duration target) {
  std::ranges::sort(times);
  card.add(what,
           fmt::format("median {}, longest of {} {}", format_duration(times[times.size() / 2]),
                       times.size(), format_duration(times.back())),
           format_duration(target), times.back() <= target);
}

/// From the whole run down to a microsecond and back, and a pan at each zoom.
std::vector<Duration> frames_while_zooming(TimelineView& view) {
  std::vector<Duration> frames;
  const auto press = [&](Qt::Key key) {
    QKeyEvent event(QEvent::KeyPress, key, Qt::NoModifier);
    frames.push_back(time_to_show([&] { QApplication::sendEvent(&view, &event); }));
  };
  press(Qt::Key_Home);
  for (; view.range().length() > 1; press(Qt::Key_Right)) press(Qt::Key_Plus);
  for (; view.range() != view.rows()->whole(); press(Qt::Key_Left)) press(Qt::Key_Minus);
  return frames;
}

/// Of every length from a ten-thousandth of the run to all of it, in random places.
std::vector<Duration> answers_to_ranges(ProgramSelection& selection) {
  std::mt19937 random(1);
  const trace::Window whole = selection.index()->whole();
  std::vector<Duration> answers;
  for (int i = 0; i <= 40; ++i) {
    const double share = std::pow(10, -i / 10.0);
    const double from = std::uniform_real_distribution(0.0, 1 - share)(random);
    const auto at = [&](double part) {
      return whole.from + std::chrono::round<trace::Time>(part * (whole.to - whole.from));
    };
    answers.push_back(time_to_show([&] {
      selection.select_stretch(trace::Stretch{{at(from), at(from + share)}});
    }));
  }
  return answers;
}

}  // namespace

void score_large_profile(Scorecard& card, const Home& home, std::string recording) {
  const QTemporaryDir folder;
  if (recording.empty())
    cost_of([&, file = recording = folder.filePath("large.syncscope").toStdString()] {
      write_made_up_profile(file);
    });
  const Cost opening = cost_of([&] {
    output_of({sibling_program("syncscope"), recording, "--size", "1000", "--export",
               folder.filePath("large.png").toStdString()});
  });

  SystemBackend backend;
  MainWindow window(backend, home);
  window.resize(1920, 1080);
  window.show();
  window.documents().open(recording);
  QApplication::processEvents();
  ProgramSelection& selection = dynamic_cast<ProgramPage&>(window.page()).selection();
  const trace::SpanSet work(*selection.index(),
                            [](const SpanLabel& label) { return label.kind == SpanKind::work; });
  card.add(fmt::format("Starting, opening and drawing a profile of {} launches, in {}",
                       format_number(static_cast<double>(work.size())),
                       format_bytes({std::filesystem::file_size(recording)})),
           fmt::format("{}, {:.0f} MB", format_duration(opening.time), opening.bytes / 1e6),
           "3 s, 1 GB", opening.time < std::chrono::seconds(3) && opening.bytes < 1e9);

  auto& view = *window.page().findChild<TimelineView*>("timeline");
  const Duration frame = std::chrono::milliseconds(16);
  score_times(card, "A frame of its timeline, at every zoom", frames_while_zooming(view), frame);
  card.note("Selecting its longest kernel", format_duration(time_to_show([&] {
              selection.select(selection.maker().on_kernel(
                  selection.run().audit.value_or(AuditReport()).kernels.at(0)));
            })));
  score_times(card, "A frame with that kernel selected", frames_while_zooming(view), frame);
  selection.clear();
  score_times(card, "From a new range to its figures, tables and findings",
              answers_to_ranges(selection), std::chrono::milliseconds(100));
}

}  // namespace syncscope
