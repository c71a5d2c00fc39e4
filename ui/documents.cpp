#include "ui/documents.h"

#include <QFile>
#include <QFileInfo>
#include <QTimer>
#include <algorithm>

#include "core/io/capture_file.h"
#include "core/io/recording_file.h"
#include "core/os/files.h"
#include "core/sources/source_files.h"
#include "ui/main_window.h"
#include "ui/pages/page.h"
#include "ui/pages/sweep_page.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/status_strip.h"
#include "ui/text.h"

namespace syncscope {

namespace {

constexpr const char* kPastedTable = "Pasted table";

}  // namespace

void Documents::show_recording(Recording recording, const std::string& name,
                               const QString& folder) {
  const Plan plan = recording.runs.front().start.plan;
  notice_.clear_hint();
  if (name.empty()) {
    workbench_.runs().adopt(std::move(recording));
  } else {
    workbench_.runs().open(std::move(recording), name, folder);
  }
  Page& shown = window_.turn_to(plan.task);
  if (!plan.pitfalls.empty()) shown.show_plan(plan);
}

bool Documents::show_document(const TextSource& source,
                              const std::function<Document(const ImportOptions&)>& read,
                              ImportOptions options, const QString& folder) {
  options.catalogue = &workbench_.catalogue();
  Document document;
  try {
    document = read(options);
  } catch (const Ambiguity&) {
    ImportDialog dialog(window_, source, options);
    if (dialog.exec() != QDialog::Accepted) return false;
    options = dialog.options();
    document = read(options);
  }
  if (const auto* const plan = std::get_if<Plan>(&document)) {
    window_.show_plan(*plan);
    return true;
  }
  const Run& first = std::get<Recording>(document).runs.front();
  // A saved import keeps its columns, but its table is not there to be read again.
  const bool is_table =
      !first.start.columns.empty() && preview_table(source.read(options), options);
  show_recording(std::get<Recording>(std::move(document)),
                 source.name == kPastedTable ? "" : source.name, folder);
  if (is_table) offer_columns(source, options);
  return true;
}

void Documents::offer_columns(const TextSource& source, const ImportOptions& options) {
  const HeldRun& held = workbench_.runs().all().back();
  const auto correct = [this, source, options, batch = held.batch] {
    ImportDialog dialog(window_, source, options);
    if (dialog.exec() != QDialog::Accepted) return;
    show_document(
        source,
        [&](const ImportOptions& told) {
          return parse_document(source.read(told), source.name, told);
        },
        dialog.options());
    remove_batch(batch);
  };
  notice_.show_notice(qt_text(describe_columns(held.run.start.columns)),
                      {{"columns", "Correct…",
                        "Show the table, and choose the meaning of each column.", [this, correct] {
                          // Later, since the notice that is shown then replaces this button.
                          QTimer::singleShot(0, &window_,
                                             [this, correct] { window_.attempt(correct); });
                        }}});
}

void Documents::remove_batch(int batch) {
  RunLibrary& runs = workbench_.runs();
  const auto next = [&] { return std::ranges::find(runs.all(), batch, &HeldRun::batch); };
  while (next() != runs.all().end())
    next()->document != 0 ? runs.close(next()->document) : runs.remove(next()->number);
}

void Documents::open(const std::filesystem::path& path, const ImportOptions& options) {
  if (is_kernel_file(path.string())) {
    if (is_capture_file(path.string())) {
      const CaptureFile checked(path);
    } else {
      read_text_file(path, kLargestSources);
    }
    dynamic_cast<SweepPage&>(window_.turn_to(page_kinds().front().task)).open_kernels(path);
  } else if (!show_document(
                 {document_name(path),
                  [path](const ImportOptions& told) { return read_document_text(path, told); }},
                 [&](const ImportOptions& told) { return open_document(path, told); }, options,
                 QFileInfo(QString::fromStdString(path.string())).absolutePath())) {
    return;
  }
  window_.preferences().add_recent_file(path);
  status_.say(qt_text("Opened " + path.string()));
}

void Documents::open_text(const std::string& text) {
  try {
    const TextSource source{kPastedTable, [text](const ImportOptions&) { return text; }};
    show_document(
        source, [&](const ImportOptions& told) { return parse_document(text, source.name, told); },
        {});
  } catch (const InputError& error) {
    throw InputError(std::string("The pasted text: ") + error.what());
  }
}

void Documents::open_example() {
  QFile file(":/example.syncscope");
  if (!file.open(QIODevice::ReadOnly)) throw InputError("This build has no example recording.");
  Recording example = parse_recording(file.readAll().toStdString());
  for (Run& run : example.runs) run.name = "Example";
  RunLibrary& runs = workbench_.runs();
  if (example_ != 0) runs.close(example_);
  // Its sources are built in beside it.
  example_ = runs.open(std::move(example), "Example", ":");
  notice_.clear_hint();
  status_.say(
      "Every page now shows the example, whose runs name the GPUs that they were measured on. To "
      "remove it, click Close under the list of runs.");
}

Sheet Documents::sheet() const {
  Sheet sheet = window_.page().sheet();
  if (!title.empty()) sheet.title = title;
  return sheet;
}

Publication Documents::publication() const {
  return {sheet(), window_.page().shown_runs(), window_.page().comparison()};
}

Publication Documents::publication_of_all() const {
  std::vector<const HeldRun*> loaded;
  for (const HeldRun& held : workbench_.runs().all()) {
    if (held.is_loaded) loaded.push_back(&held);
  }
  return {sheet(), workbench_.runs().recording_of(loaded), window_.page().comparison()};
}

void Documents::publish(const std::filesystem::path& path, const Publication& what) {
  write_file(path, export_content(path, what));
  if (path.extension() == ".syncscope") window_.preferences().add_recent_file(path);
  status_.say(qt_text("Wrote " + path.string()));
}

}  // namespace syncscope
