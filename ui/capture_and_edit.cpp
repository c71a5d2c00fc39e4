#include "ui/capture_and_edit.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QTimer>
#include <algorithm>

#include "core/model/errors.h"
#include "ui/editor.h"
#include "ui/main_window.h"
#include "ui/models/follow_ups.h"
#include "ui/panels/device_picker.h"
#include "ui/panels/notice_bar.h"
#include "ui/text.h"

namespace syncscope {

void CaptureAndEdit::begin(const HeldRun& held, const KernelTotals& kernel) {
  if (held.launcher && kernel.capture && QFileInfo::exists(qt_text(kernel.capture->file)))
    return open(SavedCapture(*kernel.capture));
  const Plan plan = capture_plan(held.run, kernel);
  awaited_ = kernel.full_name;
  window_.follow_up(held, plan);
}

void CaptureAndEdit::follow(const Run* run) {
  const std::optional<std::string> name = std::exchange(awaited_, std::nullopt);
  if (!name || !run || !run->audit || run->start.plan.audit.capture.patterns.empty()) return;
  for (const KernelTotals& kernel : run->audit->kernels) {
    if (kernel.full_name == name && kernel.capture) return open(SavedCapture(*kernel.capture));
  }
  for (const Finding& finding : run->findings) {
    if (finding.id == "capture-failed" || finding.id == "kernel-unmatched")
      throw InputError(finding.observation);
  }
}

void CaptureAndEdit::open(const SavedCapture& saved) {
  const QFileInfo source(qt_text(saved.source));
  Plan plan{.kernels = {{.source = {saved.file}}}};
  if (source.isFile()) plan.kernels.push_back({.source = {saved.source}, .capture = saved.file});
  plan.device = window_.device_picker().device().value_or(DeviceInfo()).id;
  window_.run(plan);
  // Later, since the notice that is shown then replaces the link.
  const auto choose = [this, saved] {
    QTimer::singleShot(0, &window_,
                       [this, saved] { window_.attempt([&] { choose_source(saved); }); });
  };
  std::vector<NoticeBar::Offer> offers{
      {"choose-source", source.isFile() ? "Use another file…" : "Choose its .cu file…",
       "Choose the file with the kernel that is to run on the captured arguments.", choose}};
  if (!source.isFile())
    return notice_.show_notice(
        "The launch is captured, but its source file was not found. A program that is built with "
        "-lineinfo names it.",
        offers);
  offers.insert(offers.begin(),
                {"edit-kernel", "Open in editor", "Choose the editor under File → Editor.",
                 [this, source, line = saved.line] {
                   window_.attempt([&] {
                     open_in_editor(window_, window_.preferences(), source.filePath(), line);
                   });
                 }});
  notice_.show_notice("Edit " + source.fileName() +
                          ". Each save is checked against the captured outputs, and timed against "
                          "the original.",
                      offers);
}

void CaptureAndEdit::choose_source(SavedCapture saved) {
  const QString path = QFileDialog::getOpenFileName(&window_, "Open", {}, "CUDA (*.cu *.cuh)");
  if (path.isEmpty()) return;
  saved.source = path.toStdString();
  saved.line = 1;
  open(saved);
}

}  // namespace syncscope
