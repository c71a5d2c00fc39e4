#include "ui/panels/kernel_panel.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "ui/panels/controls.h"
#include "ui/panels/launch_form.h"
#include "ui/text.h"

namespace syncscope {
namespace {

std::string state_of(const KernelRow& row, const KernelList::File& file) {
  const std::string name = file_name_of(row.choice);
  if (is_python(row.choice) || is_capture_file(name))
    return name + (file.error.empty() ? "" : " cannot be read");
  return name + (file.ticket != 0      ? " is compiling…"
                 : !file.error.empty() ? " does not compile"
                                       : "");
}

const char* tip_for(const KernelChoice& choice) {
  if (is_python(choice)) return "This Python function returns the callable to time.";
  if (is_capture_file(choice.source.file))
    return "A captured launch. A kernel that is ticked beside it runs on its arguments.";
  return choice.is_call ? "This host function launches its own kernels." : "";
}

}  // namespace

KernelPanel::KernelPanel()
    : list_(described(new QListWidget, "kernels", "Your kernels",
                      "Tick what you want to time. Select a row to set its launch configuration "
                      "and arguments.")),
      state_(make_label({}, "muted")),
      read_(make_link("read-kernels", "Compile",
                      "List the file's functions and kernels, and guess their launch "
                      "configurations. Nothing is run.")),
      close_(make_link("close-kernels", "Close", "Remove this file's kernels from the list.")),
      form_(new LaunchForm(kernels_)),
      watch_(described(new QCheckBox("Run again on each save"), "watch", "Run again on each save",
                       "After the first run, saving the file or one of its headers rebuilds it, "
                       "runs it, and says what the save changed.")) {
  auto* const open = described(new QPushButton("Open a .cu or .py file…"), "open-kernels",
                               "Open a .cu or .py file",
                               "Open an unmodified CUDA or Python source file or a captured "
                               ".launch file, or drop one on the "
                               "window. Nothing runs until you press Run.");
  state_->setObjectName("kernel-state");
  watch_->setChecked(true);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  QHBoxLayout* const row = make_row(nullptr, {{state_, 1}, read_, close_});
  QVBoxLayout* const column = make_column(this, 0, 6);
  column->addWidget(open);
  column->addWidget(list_);
  column->addLayout(row);

  column->addWidget(form_);
  column->addWidget(watch_);

  connect(open, &QPushButton::clicked, this, &KernelPanel::open_requested);
  connect(read_, &QToolButton::clicked, this,
          [this] { kernels_.compile(KernelSource(selected()->choice.source)); });
  connect(close_, &QToolButton::clicked, this,
          [this] { kernels_.close(KernelSource(selected()->choice.source)); });
  connect(list_, &QListWidget::currentRowChanged, this, &KernelPanel::show_selected);
  connect(list_, &QListWidget::itemChanged, this, [this](QListWidgetItem* item) {
    const auto index = static_cast<std::size_t>(list_->row(item));
    list_->setCurrentItem(item);
    kernels_.set_row(index, {kernels_.rows().at(index).choice, item->checkState() == Qt::Checked});
    show_selected();
  });
  connect(&kernels_, &KernelList::relisted, this, &KernelPanel::list_rows);
  connect(&kernels_, &KernelList::changed, this, &KernelPanel::rerun_if_due);
  connect(form_, &LaunchForm::row_wanted, list_, qOverload<int>(&QListWidget::setCurrentRow));
  connect(&watcher_, &SourceWatcher::saved, this, &KernelPanel::take_save);
  list_rows();
}

void KernelPanel::open(const std::filesystem::path& file) {
  const KernelSource source = anchored({file}, ".");
  kernels_.open(source);
  const std::vector<KernelRow>& rows = kernels_.rows();
  const auto first = std::ranges::find(rows, source.file,
                                       [](const KernelRow& row) { return row.choice.source.file; });
  list_->setCurrentRow(static_cast<int>(first - rows.begin()));
}

void KernelPanel::show_choices(const std::vector<KernelChoice>& choices) {
  were_run_.clear();
  if (std::exchange(rerun_is_due_, false)) Q_EMIT saved(false);
  kernels_.show_choices(choices);
  const auto edit = std::ranges::find_if(
      choices, [](const KernelChoice& choice) { return !choice.capture.empty(); });
  if (edit != choices.end()) list_->setCurrentRow(static_cast<int>(edit - choices.begin()));
}

void KernelPanel::note_run(const std::vector<KernelChoice>& choices) {
  were_run_.clear();
  for (const KernelChoice& choice : choices) were_run_.push_back(choice.source);
  update_watch();
}

const KernelRow* KernelPanel::selected() const {
  const int row = list_->currentRow();
  return row >= 0 && row < std::ssize(kernels_.rows())
             ? &kernels_.rows()[static_cast<std::size_t>(row)]
             : nullptr;
}

void KernelPanel::list_rows() {
  const std::vector<KernelRow>& rows = kernels_.rows();
  const auto count = static_cast<int>(rows.size());
  const bool one_file = std::ranges::all_of(
      rows, [&](const KernelRow& row) { return row.choice.source == rows[0].choice.source; });
  {
    const QSignalBlocker not_the_users_doing(list_);
    // The row that stood for a whole file gives way to its kernel that got the tick.
    const bool stood_for_file =
        list_->currentItem() && list_->currentItem()->data(Qt::UserRole).toBool();
    const auto from = rows.begin() + std::clamp(list_->currentRow(), 0, count);
    while (list_->count() > count) delete list_->item(list_->count() - 1);
    while (list_->count() < count) list_->addItem("");
    for (int index = 0; const KernelRow& row : rows) {
      const std::string name = row.choice.name + (row.choice.is_call ? "()" : "");
      QListWidgetItem* const item = list_->item(index++);
      item->setText(qt_text(name.empty() ? file_name_of(row.choice)
                            : one_file   ? name
                                         : name + " · " + file_name_of(row.choice)));
      item->setCheckState(row.ticked ? Qt::Checked : Qt::Unchecked);
      item->setData(Qt::UserRole, name.empty() && !uses_capture(row.choice));
      item->setToolTip(tip_for(row.choice));
    }
    const auto ticked = std::ranges::find(from, rows.end(), true, &KernelRow::ticked);
    if (stood_for_file && ticked != rows.end())
      list_->setCurrentRow(static_cast<int>(ticked - rows.begin()));
    if (!selected()) list_->setCurrentRow(0);
  }
  list_->setFixedHeight(std::clamp(count, 1, 8) * std::max(list_->sizeHintForRow(0), 1) + 4);
  show_selected();
  update_watch();
}

void KernelPanel::show_selected() {
  const KernelRow* const row = selected();
  for (QWidget* part : std::initializer_list<QWidget*>{list_, close_, read_, form_, watch_})
    part->setVisible(row != nullptr);
  if (!row) {
    Q_EMIT file_shown({}, {});
    set_role(state_, "muted");
    return state_->setText(
        "Time your own kernel or function without writing a benchmark. For a kernel, SyncScope "
        "guesses the launch configuration and checks it. A host function launches its own kernels. "
        "A Python function returns the callable to time.");
  }
  const KernelList::File& file = kernels_.file_of(*row);
  state_->setText(qt_text(state_of(*row, file)));
  const bool is_capture = is_capture_file(file.source.file);
  read_->setText(is_python(row->choice) || is_capture ? "Read" : "Compile");
  state_->setToolTip(as_markup(qt_text(file.source.file)));
  read_->setVisible(file.ticket == 0 && (!file.listing || !file.error.empty()));
  set_role(state_, file.ticket == 0 && !file.error.empty() ? "error" : "muted");
  if (is_capture) Q_EMIT file_shown({}, {});
  if (!is_capture && file.ticket == 0) Q_EMIT file_shown(file.source.file, file.error);
  form_->show_row(static_cast<std::size_t>(list_->currentRow()));
}

void KernelPanel::update_watch() {
  std::vector<KernelSource> sources;
  for (const KernelRow& row : kernels_.rows()) {
    const KernelList::File& file = kernels_.file_of(row);
    const bool is_in_use = file.was_asked_for() || std::ranges::count(were_run_, file.source) > 0;
    if (is_in_use && !is_capture_file(file.source.file) &&
        std::ranges::count(sources, file.source) == 0)
      sources.push_back(file.source);
  }
  watcher_.watch(sources);
}

void KernelPanel::take_save(const KernelSource& source) {
  kernels_.compile(source);
  if (std::ranges::count(were_run_, source) == 0) return;
  rerun_is_due_ = rerun_is_due_ || watch_->isChecked();
  Q_EMIT saved(rerun_is_due_);
}

void KernelPanel::rerun_if_due() {
  if (!kernels_.is_compiling() && std::exchange(rerun_is_due_, false)) Q_EMIT rerun_wanted();
}

}  // namespace syncscope
