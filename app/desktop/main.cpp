#include <CLI/CLI.hpp>

#include <QApplication>
#include <QTimer>
#include <charconv>

#include "app/program.h"
#include "core/io/document.h"
#include "core/model/errors.h"
#include "ui/export.h"
#include "ui/main_window.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

struct Request {
  std::string file;
  std::string plan;
  std::vector<std::string> exports;
  std::string size = std::to_string(kDefaultPictureWidth);
};

/// Gives the exit status if there is nothing more to do.
std::optional<int> parse_request(int argc, char** argv, Request& request) {
  CLI::App app("Times CUDA work properly, and shows what a naive timer would have said.",
               "syncscope");
  app.set_version_flag("--version", "syncscope " SYNCSCOPE_VERSION);
  CLI::Option* const file =
      app.add_option("FILE", request.file, "A recording to show, or a plan to fill in");
  app.add_option("--run", request.plan, "Measure this plan at once")
      ->type_name("PLAN")
      ->excludes(file);
  app.add_option("--export", request.exports,
                 "Write .png .svg .pdf .csv .syncscope or .html, and exit")
      ->type_name("OUT");
  app.add_option("--size", request.size, "Of a PNG, in pixels (2000)")->type_name("WIDTH[xHEIGHT]");
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kDone : kBadInput;
  }
}

QSize picture_size(const std::string& text) {
  const QStringList sides = QString::fromStdString(text).toLower().split('x');
  const auto fits = [](const QString& side) {
    return side.toInt() >= 200 && side.toInt() <= 10'000;
  };
  if (sides.size() > 2 || !std::ranges::all_of(sides, fits)) {
    throw InputError("size: expected WIDTH or WIDTHxHEIGHT, each from 200 to 10000, and found " +
                     in_quotes(text) + ".");
  }
  return {sides.front().toInt(), sides.value(1).toInt()};
}

/// Tries every export, even after one has failed. False if any did.
bool export_all(MainWindow& window, const Request& request) {
  bool written = true;
  for (const std::string& path : request.exports) {
    try {
      window.export_page(path, picture_size(request.size));
    } catch (const InputError& error) {
      say(error.what());
      written = false;
    }
  }
  return written;
}

void export_when_finished(MainWindow& window, const Request& request, const Plan& plan) {
  QObject::connect(
      &window.workbench(), &Workbench::finished, &window,
      [&window, &request, plan](const RunFinished& finish, const Run* run) {
        if (!finish.error.empty()) say(finish.error);
        if (!run)
          return QApplication::exit(finish.outcome == Outcome::rejected ? kBadInput : kPointFailed);
        if (plan.device.empty() && !run->start.device.is_gpu) {
          say("Measured on the CPU queue. " + window.workbench().survey().notice);
        }
        window.turn_to(plan.task);
        const ExitStatus status = exit_status_of(*run);
        // With every point failed there is no chart, and that is not the user's mistake.
        QApplication::exit(export_all(window, request) || status != kDone ? status : kBadInput);
      });
}

int run_desktop(Backend& backend, int argc, char** argv) {
  // Qt aborts with no display, though --help and exports need none.
  const bool has_display =
      std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                          [](const char* name) { return !qEnvironmentVariableIsEmpty(name); });
  if (!has_display) qputenv("QT_QPA_PLATFORM", "offscreen");
  const QApplication application(argc, argv);
  // The offscreen platform remarks on this at every start, and it means nothing to the user.
  static const QtMessageHandler plain = qInstallMessageHandler(
      [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
        if (!text.contains("propagateSizeHints")) plain(type, context, text);
      });
  Request request;
  if (const auto status = parse_request(argc, argv, request)) return *status;
  const bool scripted = !request.exports.empty();
  if (!has_display && !scripted) {
    throw InputError("There is no display to open a window on. Use --export, or syncscope-cli.");
  }
  if (scripted && request.plan.empty() && request.file.empty()) {
    throw InputError("--export needs something to export: a recording, or --run PLAN.");
  }
  picture_size(request.size);
  for (const std::string& path : request.exports) require_exportable(path);

  apply_theme(ThemeChoice::system);
  MainWindow window(backend);
  if (scripted && !request.file.empty()) {
    window.show_recording(open_recording(request.file));
    return export_all(window, request) ? kDone : kBadInput;
  }
  if (!request.file.empty()) window.attempt([&] { window.open(request.file); });
  if (!request.plan.empty()) {
    const Plan plan = open_plan(request.plan);
    if (scripted) export_when_finished(window, request, plan);
    window.run(plan);
  }
  window.show();

  // A scripted run that is interrupted or closed still writes the points that it has.
  QApplication::setQuitOnLastWindowClosed(!scripted);
  QTimer watch;
  QObject::connect(&watch, &QTimer::timeout, &window, [&] {
    if (interrupted()) scripted ? window.stop() : QApplication::exit(kInterrupted);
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
