#include <CLI/CLI.hpp>

#include <QApplication>
#include <QFileInfo>
#include <QScreen>
#include <QTimer>
#include <algorithm>
#include <charconv>

#include "app/command_line.h"
#include "app/desktop/bundled_qt.h"
#include "app/program.h"
#include "core/engine/launcher.h"
#include "core/io/document.h"
#include "core/io/kept_results.h"
#include "core/io/output_guard.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/report/chart_set.h"
#include "core/report/metrics.h"
#include "ui/export.h"
#include "ui/main_window.h"
#include "ui/pages/sweep_page.h"
#include "ui/panels/device_picker.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

struct Request {
  std::string file;
  std::string plan;
  std::vector<std::string> exports;
  std::vector<std::string> launchers;
  std::string device;
  ImportOptions import;
  std::string size = std::to_string(kDefaultPictureWidth);
  std::string group;
  std::string metric;
  std::string x;
  std::string y;
  std::string against;
  std::string title;

  bool chooses_charts() const { return !(group + metric + x + y).empty(); }
};

/// Throws InputError.
std::pair<ChartChoice, std::optional<Metric>> chart_choice_of(const Request& request) {
  ChartChoice choice{.x = request.x, .y = request.y};
  if (!request.group.empty()) choice.group = parse_name<Grouping>("group", request.group);
  if (request.metric.empty()) return {choice, std::nullopt};
  const auto metric = parse_metric("metric", request.metric);
  if (metric == Metric::speedup && choice.group == Grouping::timers)
    throw InputError("metric: a speed-up compares kernels, so it cannot be grouped by timers.");
  return {choice, metric};
}

/// Throws InputError.
void choose_charts(MainWindow& window, const Request& request) {
  if (!request.chooses_charts()) return;
  auto* const page = dynamic_cast<SweepPage*>(&window.page());
  if (!page) throw InputError("--group, --metric, --x and --y need a sweep or bandwidth tests.");
  const auto [choice, metric] = chart_choice_of(request);
  page->choose_charts(choice, metric);
}

/// Gives the exit status if there is nothing more to do.
std::optional<int> parse_request(int argc, char** argv, Request& request) {
  CLI::App app("Times CUDA work properly, and shows what a naive timer would have said.",
               "syncscope");
  app.set_version_flag("--version", "syncscope " SYNCSCOPE_VERSION);
  app.footer(kExitStatusHelp);
  CLI::Option* const file =
      app.add_option("FILE", request.file,
                     "A recording or a table to show, or a plan, .cu file or .py file to set up");
  app.add_option("--run", request.plan, "Run this plan as soon as the window opens")
      ->type_name("PLAN")
      ->excludes(file);
  app.add_option("--export", request.exports,
                 "Write these files and exit; the extension chooses the format: " +
                     join(export_endings(), " "))
      ->type_name("OUT");
  app.add_option("--size", request.size,
                 "The size of a PNG, in pixels (default " + request.size + ")")
      ->type_name("WIDTH[xHEIGHT]");
  app.add_option("--group", request.group,
                 "Draw all kernels in one chart, or one chart of timers for each kernel")
      ->type_name("kernels|timers");
  std::vector<std::string> metrics;
  for (const MetricKind* metric : chart_metrics()) metrics.emplace_back(metric->name);
  app.add_option("--metric", request.metric, "What to draw: " + join(metrics, ", "))
      ->type_name("NAME");
  app.add_option("--x", request.x, "The parameter on the x axis")->type_name("AXIS");
  app.add_option("--y", request.y, "The tuning parameter for the rows of a heat map")
      ->type_name("AXIS");
  app.add_option("--against", request.against, "What speed-ups are measured against")
      ->type_name("WORKLOAD");
  app.add_option("--title", request.title, "The title of a picture (default: the headline)")
      ->type_name("TEXT");
  app.add_option("--device", request.device, "The device to use in place of the plan's")
      ->type_name("cpu|cuda:N");
  add_via_flag(app, request.launchers);
  add_import_flags(app, request.import);
  return parse_command_line(app, argc, argv);
}

QSize picture_size(const std::string& text) {
  const QStringList sides = QString::fromStdString(text).toLower().split('x');
  const auto fits = [](const QString& side) {
    return side.toInt() >= kSmallestPictureSide && side.toInt() <= kLargestPictureSide;
  };
  if (sides.size() > 2 || !std::ranges::all_of(sides, fits)) {
    throw InputError("size: expected WIDTH or WIDTHxHEIGHT, each from 200 to 10000, and found " +
                     in_quotes(text) + ".");
  }
  return {sides.front().toInt(), sides.value(1).toInt()};
}

/// The first recording among the exports, which is saved as it is measured. Empty if there is none.
std::string journalled_export(const Request& request) {
  const auto found = std::ranges::find_if(request.exports, [](const std::string& path) {
    return output_kind_of(path) == OutputKind::recording && is_replaceable(path);
  });
  return found != request.exports.end() ? *found : "";
}

/// Tries every export, even after one has failed.
ExitStatus export_all(MainWindow& window, const Request& request,
                      const std::vector<Run>& never_started = {}, Journal* journal = nullptr) {
  ExitStatus status = kDone;
  try {
    choose_charts(window, request);
  } catch (const InputError& error) {
    // What was measured is still worth writing, though not in a chart that nobody asked for.
    say(error.what());
    status = kBadInput;
  }
  Publication what = window.documents().publication_of_all();
  what.picture_size = picture_size(request.size);
  if (status != kDone) what.sheet = {};
  std::vector<Run> runs = what.recording.runs;
  runs.insert(runs.end(), never_started.begin(), never_started.end());
  ResultWriter writer(runs, request.plan.empty() ? ResultOrigin::converted : ResultOrigin::measured,
                      say, journal);
  for (const std::string& path : request.exports) {
    try {
      writer.write(path, export_content(path, what), output_kind_of(path));
    } catch (const InputError& error) {
      say(error.what());
      status = kBadInput;
    }
  }
  return std::max(status, writer.has_kept_a_file() ? kPointFailed : kDone);
}

void export_when_finished(MainWindow& window, const Request& request, const Plan& plan) {
  const std::string recording = journalled_export(request);
  const auto journal = recording.empty() ? nullptr : std::make_shared<Journal>(recording);
  window.workbench().write_runs_to(journal);
  QObject::connect(
      &window.workbench(), &Workbench::finished, &window,
      [&window, &request, plan, journal, status = kDone, never_started = std::vector<Run>()](
          const RunFinished& finish, const Run* run) mutable {
        status = std::max(
            status, report_ending(run ? *run : never_started.emplace_back(Run{.finish = finish})));
        if (run && plan.device.empty() && !plan.job().runs_program && !run->start.device.is_gpu) {
          say("Measured on the CPU queue. " + window.workbench().survey(run->name).notice);
        }
        if (window.workbench().is_running()) return;
        if (window.workbench().runs().all().empty()) return QApplication::exit(status);
        window.turn_to(plan.task);
        const ExitStatus exported = export_all(window, request, never_started, journal.get());
        // With every point failed there is no chart, and that is not the user's mistake.
        QApplication::exit(status != kDone ? status : exported);
      });
}

/// Throws InputError.
void check_exports(const Request& request, std::vector<std::filesystem::path> inputs) {
  std::vector<OutputFile> outputs;
  for (const std::string& path : request.exports) {
    require_exportable(path);
    outputs.push_back({path, output_kind_of(path) == OutputKind::recording});
  }
  inputs.emplace_back(request.file == "-" ? "/dev/stdin" : request.file + request.plan);
  require_harmless(outputs, inputs);
}

/// Throws InputError, before a window is made or anything is measured.
void check_request(const Request& request, bool has_display) {
  const bool scripted = !request.exports.empty();
  if (!has_display && !scripted)
    throw InputError("There is no display to open a window on. Use --export, or syncscope-cli.");
  if (scripted && request.plan.empty() && request.file.empty())
    throw InputError("--export needs something to export: a recording, or --run PLAN.");
  picture_size(request.size);
  chart_choice_of(request);
  check_exports(request, {});
  for (const std::string& launcher : request.launchers) launcher_command(launcher);
}

bool has_a_display() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                             [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
}

/// The command line, as Qt is to read it.
std::vector<std::string> words_for_qt(std::vector<std::string> words) {
  // Qt takes "--title TEXT" for its own, and would leave us none.
  if (const auto flag = std::find(words.begin(), words.end() - 1, "--title");
      flag != words.end() - 1) {
    *flag += "=" + flag[1];
    words.erase(flag + 1);
  }
  // Qt aborts with no display, though --help and exports need none. It also aborts on one that has
  // gone, as after a dropped ssh connection.
  const bool needs_no_window = std::ranges::any_of(words, [](const std::string& word) {
    return word.starts_with("--export") || word == "--help" || word == "--version";
  });
  // As a flag, because a user's program would inherit a variable.
  if ((!has_a_display() || needs_no_window) && qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    words.insert(words.begin() + 1, {"-platform", "offscreen"});
  return words;
}

void open_what_is_asked(MainWindow& window, const Request& request, bool scripted) {
  if (!request.file.empty())
    window.attempt([&] { window.documents().open(request.file, request.import); });
  if (!request.device.empty()) window.device_picker().want_device(request.device);
  if (!request.plan.empty()) {
    Plan plan = open_plan(request.plan);
    if (!request.device.empty()) plan.device = request.device;
    if (!request.against.empty()) plan.against = request.against;
    check_exports(request, files_named_in(plan));
    if (scripted) export_when_finished(window, request, plan);
    window.run(plan);
  }
  if (!scripted && request.chooses_charts())
    window.attempt([&] { choose_charts(window, request); });
}

int run_desktop(Backend& backend, int argc, char** argv) {
  std::vector<std::string> words = words_for_qt({argv, argv + argc});
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  argc = static_cast<int>(words.size());
  argv = pointers.data();
  use_bundled_qt();
  // Qt remarks on these at every start with no display or no LANG, and copes with both.
  static const QtMessageHandler plain = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
        if (!text.contains("propagateSizeHints") && !text.contains("has switched to"))
          plain(type, context, text);
      });
  const QApplication application(argc, argv);
  Request request;
  if (const auto status = parse_request(argc, argv, request)) return *status;
  check_request(request, has_a_display());
  const bool scripted = !request.exports.empty();

  // A script must get the same picture on every machine, and leave no trace.
  const Home home = scripted ? Home() : users_home();
  apply_theme(Preferences(home.settings).theme());
  MainWindow window(backend, home);
  window.device_picker().set_launchers(request.launchers);
  window.documents().title = request.title;
  request.import.catalogue = &backend.catalogue();
  if (scripted && !request.file.empty()) {
    Recording recording = open_recording(request.file, request.import);
    if (!request.against.empty()) count_speedups_from(recording, request.against);
    for (const Run& run : recording.runs) std::ranges::for_each(cautions_of(run), say);
    window.documents().show_recording(
        std::move(recording), std::filesystem::path(request.file).stem(),
        QFileInfo(QString::fromStdString(request.file)).absolutePath());
    choose_charts(window, request);
    return export_all(window, request);
  }
  open_what_is_asked(window, request, scripted);
  const QSize room = window.screen()->availableSize();
  const bool fits = scripted || window.size().boundedTo(room) == window.size();
  fits ? window.show() : window.showMaximized();

  // A scripted run that is interrupted or closed still writes the points that it has.
  QApplication::setQuitOnLastWindowClosed(!scripted);
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, &window, [&] {
    if (!interrupted()) return;
    if (scripted) return window.stop();
    window.close();
    say("Interrupted. The results so far will be in the list of runs at the next start.");
    QApplication::exit(kInterrupted);
  });
  watch.start(50);
  return QApplication::exec();
}

}  // namespace
}  // namespace syncscope

int main(int argc, char** argv) {
  return syncscope::run_program(argc, argv, [&](syncscope::Backend& backend) {
    return syncscope::run_desktop(backend, argc, argv);
  });
}
