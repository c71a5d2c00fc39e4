#include "ui/panels/launch_form.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <algorithm>
#include <utility>

#include "core/engine/launcher.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/value_type.h"
#include "core/sources/source_files.h"
#include "ui/panels/controls.h"
#include "ui/text.h"

namespace syncscope {
namespace {

constexpr const char* kConstantData = "__constant__";

std::string tip_for_argument(const std::string& type, const std::string& key) {
  const std::string fills =
      "random, zero, ramp, index(BOUND), range(LOW,HIGH), sorted, offsets(STEP), FILE.npy or a "
      "value.";
  const std::string start = join({type, key}, " ");
  if (type.empty()) return key + ": an expression in the axes, or a word.";
  if (takes_tensors({.parameters = {{.type = type}}}))
    return start + ": its shape and type, such as M,K:half.";
  if (type == kConstantData) return start + ": " + fills;
  return start + (type.ends_with('*') ? ": LENGTH:FILL, where the fill is " + fills
                                      : ": an expression in n, the axes and sms.");
}

std::string flags_text(const KernelSource& source) {
  std::vector<std::string> words;
  words.reserve(source.includes.size() + source.defines.size() + source.flags.size());
  for (const std::string& folder : source.includes) words.push_back("-I" + folder);
  for (const std::string& macro : source.defines) words.push_back("-D" + macro);
  words.insert(words.end(), source.flags.begin(), source.flags.end());
  for (const std::string& file : source.sources) words.push_back("--source=" + file);
  for (const std::string& folder : source.library_folders) words.push_back("-L" + folder);
  for (const std::string& library : source.libraries) words.push_back("-l" + library);
  if (!source.setup.empty()) words.push_back("--setup=" + source.setup);
  return join_words(words);
}

/// Throws InputError.
KernelSource with_flags(const std::string& file, const std::string& text) {
  KernelSource source{file};
  const std::vector<std::string> words = split_words(text, "Flags");
  std::vector<std::string> setups;
  const std::map<std::string, std::vector<std::string>*> lists{
      {"-I", &source.includes},  {"-D", &source.defines},       {"-L", &source.library_folders},
      {"-l", &source.libraries}, {"--source", &source.sources}, {"--setup", &setups}};
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto list = lists.find(word->substr(0, word->starts_with("--") ? word->find('=') : 2));
    if (list == lists.end() || *word == "-lineinfo") {
      source.flags.push_back(*word);
    } else if (*word == list->first) {
      list->second->push_back(word + 1 != words.end() ? *++word : "");
    } else {
      list->second->push_back(word->substr(list->first.size() + (word->starts_with("--") ? 1 : 0)));
    }
  }
  if (!setups.empty()) source.setup = setups.back();
  return anchored(source, std::filesystem::path(file).parent_path());
}

std::string resources_of(const KernelInfo& kernel) {
  if (kernel.is_host)
    return kernel.launches.empty() ? "" : "It launches " + format_list(kernel.launches) + ".";
  if (kernel.symbol.empty() || kernel.registers == 0) return {};
  return join({format_plural(kernel.registers, "register"),
               kernel.spills.count > 0 ? format_bytes(kernel.spills) + " spilled" : "no spills",
               kernel.shared.count > 0 ? format_bytes(kernel.shared) + " shared" : ""},
              " · ");
}

bool is_number(const KernelParameter& parameter) {
  return !parameter.is_struct && value_type_of(parameter).pointers == 0;
}

/// Whether a field has any meaning for a choice.
bool field_applies(std::string KernelChoice::*member, const KernelChoice& choice,
                   bool takes_inputs) {
  const auto is_among = [&](std::initializer_list<std::string KernelChoice::*> members) {
    return std::ranges::count(members, member) > 0;
  };
  if (member == &KernelChoice::inputs) return takes_inputs;
  if (is_capture_file(choice.source.file))
    return is_among({&KernelChoice::bytes, &KernelChoice::flops, &KernelChoice::title});
  if (uses_capture(choice)) return member != &KernelChoice::reference;
  return !(choice.is_call || is_python(choice)) ||
         !is_among({&KernelChoice::grid, &KernelChoice::block, &KernelChoice::blocks,
                    &KernelChoice::shared, &KernelChoice::cluster});
}

QFormLayout* make_form(QWidget* parent = nullptr) {
  auto* const form = new QFormLayout(parent);
  form->setContentsMargins(0, 0, 0, 0);
  form->setVerticalSpacing(4);
  return form;
}

void show_text(QLineEdit& field, const std::string& text) {
  if (field.text().trimmed() == qt_text(text)) return;
  field.setText(qt_text(text));
  field.setCursorPosition(0);
}

/// A long guess is cut short in its field, so the tooltip has it too.
void show_guess(QLineEdit& field, const std::string& guess) {
  field.setPlaceholderText(qt_text(guess));
  field.setToolTip(
      as_markup(field.accessibleDescription() +
                qt_text(guess.empty() || guess == kAsCaptured ? "" : "\nGuessed value: " + guess)));
}

}  // namespace

LaunchForm::LaunchForm(KernelList& kernels)
    : kernels_(kernels),
      summary_(make_label({}, "muted")),
      problem_(make_label({}, "error")),
      launcher_(make_link("use-launcher", "Time its launcher",
                          "Time the host function that launches this kernel instead, so that no "
                          "launch configuration has to be guessed.")),
      from_main_(described(new QCheckBox("Use the launch that main() makes"), "from-main",
                           "Use the launch that main() makes",
                           "Build and run the file's program, and time this kernel with the launch "
                           "and the data that it has there.")),
      arguments_(make_form()) {
  summary_->setObjectName("kernel-facts");
  problem_->setObjectName("kernel-problem");
  QFormLayout* const launch = make_form();
  name_ =
      add_field(*launch, "kernel-name", "Name",
                "The name of the kernel or function. For a template, name an instance, such as "
                "negate<double>. gemm<{TILE}> makes one instance for each value of the axis TILE.",
                {});
  python_ = add_field(*launch, "kernel-python", "Python",
                      "The Python interpreter that has your packages, or the folder of its "
                      "environment, on the machine that runs the work.",
                      {});
  python_->setPlaceholderText("python3");
  main_arguments_ = add_field(*launch, "main-arguments", "main()",
                              "The program's arguments. Use quotes to keep words together.", {});
  main_arguments_->setPlaceholderText("No arguments");
  add_text(*launch, "Grid",
           "The number of blocks in x, y and z, separated by commas. Each is an expression in n, "
           "the axes and block.",
           &KernelChoice::grid);
  add_text(*launch, "Block", "The number of threads per block in x, y and z, separated by commas.",
           &KernelChoice::block);
  add_text(*launch, "Shared", "Bytes of dynamic shared memory, such as 4*block.",
           &KernelChoice::shared);
  QWidget* const extras = make_extras();
  QToolButton* const more = make_choice(
      "kernel-more", "More…",
      "Show the fields for block sizes, byte and FLOP counts, a reference, and compiler flags.");
  connect(more, &QToolButton::toggled, extras, &QWidget::setVisible);

  QVBoxLayout* const column = make_column(this, 0, 6);
  column->addWidget(summary_);
  column->addWidget(launcher_, 0, Qt::AlignLeft);
  column->addWidget(from_main_);
  column->addWidget(problem_);
  column->addLayout(launch);
  column->addLayout(arguments_);
  column->addWidget(more, 0, Qt::AlignLeft);
  column->addWidget(extras);
  extras->hide();
  connect(name_, &QLineEdit::editingFinished, this, &LaunchForm::take_name);
  connect(launcher_, &QToolButton::clicked, this, &LaunchForm::turn_to_launcher);
  connect(from_main_, &QCheckBox::clicked, this, &LaunchForm::take_main);
  connect(main_arguments_, &QLineEdit::editingFinished, this, &LaunchForm::take_main);
  connect(flags_, &QLineEdit::editingFinished, this, &LaunchForm::take_flags);
  connect(python_, &QLineEdit::editingFinished, this, &LaunchForm::take_python);
}

QWidget* LaunchForm::make_extras() {
  auto* const extras = new QWidget;
  QFormLayout& form = *make_form(extras);
  add_text(form, "Blocks",
           "Block sizes to try, such as 32:1024:x2. The results are shown as a heat map.",
           &KernelChoice::blocks);
  add_text(form, "Cluster", "The number of blocks per cluster in x, y and z, separated by commas.",
           &KernelChoice::cluster);
  add_text(form, "Bytes",
           "The bytes that one launch reads and writes, such as 12*n. They are used to compute "
           "bandwidth.",
           &KernelChoice::bytes);
  add_text(form, "FLOPs",
           "The floating-point operations of one launch, such as 2*n. The roofline needs both "
           "bytes and FLOPs.",
           &KernelChoice::flops);
  add_text(form, "Inputs",
           "A function that takes the axes and returns a tuple of arguments. The file's other "
           "functions are then plain functions of them. For a .cu file, write FILE.py:FUNCTION.",
           &KernelChoice::inputs);
  add_text(form, "Reference",
           "Another ticked kernel or function whose outputs this one must match. For a matrix "
           "product, you can also write cublas, cublas:column or a layout such as cublas:rcr.",
           &KernelChoice::reference);
  add_text(form, "Tolerance",
           "The largest relative error allowed against the reference, such as 1e-4.",
           &KernelChoice::tolerance);
  add_text(form, "Title", "The name to show in charts and rankings.", &KernelChoice::title);
  flags_ = add_field(
      form, "kernel-flags", "Flags",
      "Flags for nvcc, such as -Iinclude -DTILE={TILE} --use_fast_math. A function may also need "
      "--source more.cu, -Llib, -lname or --setup init. Paths are relative to the file's folder.",
      {});
  return extras;
}

QLineEdit* LaunchForm::add_field(QFormLayout& form, const QString& id, const QString& name,
                                 const QString& tip, const Edit& edit) {
  auto* const field = described(new QLineEdit, id, name, tip);
  field->setAccessibleDescription(tip);
  QLabel* const label = make_label({});
  // One width for all, so that the three forms line up.
  const int width = fontMetrics().horizontalAdvance("Reference") + 2;
  label->setText(fontMetrics().elidedText(name, Qt::ElideMiddle, width));
  label->setWordWrap(false);
  label->setFixedWidth(width);
  form.addRow(label, field);
  if (!edit) return field;
  connect(field, &QLineEdit::textEdited, this, [this, edit](const QString& text) {
    KernelRow edited = row();
    edit(edited.choice, text.trimmed().toStdString());
    kernels_.set_row(index_, std::move(edited));
    review();
  });
  return field;
}

void LaunchForm::add_text(QFormLayout& form, const char* name, const char* tip,
                          std::string KernelChoice::*member) {
  const Edit edit = [member](KernelChoice& choice, const std::string& text) {
    choice.*member = text;
  };
  QLineEdit* const field = add_field(form, "kernel-" + QString(name).toLower(), name, tip, edit);
  texts_.emplace_back(field, member);
  if (member == &KernelChoice::inputs)
    connect(field, &QLineEdit::textEdited, this, &LaunchForm::share_inputs);
}

/// As --inputs does, since candidates that check each other need the same arguments.
void LaunchForm::share_inputs() {
  const KernelChoice given = row().choice;
  for (std::size_t i = 0; i < kernels_.rows().size(); ++i) {
    KernelRow other = kernels_.rows()[i];
    if (i == index_ || other.choice.source != given.source) continue;
    const bool makes_them = other.choice.name == given.inputs;
    other.choice.inputs = makes_them ? "" : given.inputs;
    kernels_.set_row(i, std::move(other));
  }
  list_arguments();
  review();
}

void LaunchForm::list_arguments() {
  const KernelInfo* const kernel = kernels_.info_of(row());
  std::map<std::string, std::string> given = row().choice.arguments;
  std::vector<std::pair<std::string, std::string>> wanted;  // A key, and its type.
  const bool is_captured = uses_capture(kernels_.as_run(row()));
  const bool takes_values = kernel && !kernel->symbol.empty() && row().choice.inputs.empty() &&
                            !is_capture_file(row().choice.source.file);
  for (std::size_t i = 0; takes_values && i < kernel->parameters.size(); ++i) {
    if (kernel->parameters[i].name == "**" || (is_captured && !is_number(kernel->parameters[i])))
      continue;
    const std::string position = std::to_string(i + 1);
    wanted.emplace_back(given.contains(position) ? position : argument_key(*kernel, i),
                        kernel->parameters[i].type);
    given.erase(wanted.back().first);
  }
  for (std::size_t i = 0; kernel && !is_captured && i < kernel->constants.size(); ++i) {
    wanted.emplace_back(kernel->unset_constants.at(i), kConstantData);
    given.erase(wanted.back().first);
  }
  // What matches no parameter still shows, so that it can be cleared.
  for (const auto& [key, value] : given) wanted.emplace_back(key, "");
  const auto same = [](const auto& one, const auto& field) {
    return one.first == field.second && field.first->property("type") == qt_text(one.second);
  };
  if (std::ranges::equal(wanted, argument_fields_, same)) return;

  while (arguments_->rowCount() > 0) arguments_->removeRow(0);
  argument_fields_.clear();
  for (const auto& [key, type] : wanted) {
    const std::string tip = tip_for_argument(type, key);
    QLineEdit* const field =
        add_field(*arguments_, qt_text("argument-" + key), qt_text(key), qt_text(tip),
                  [name = key](KernelChoice& choice, const std::string& text) {
                    choice.arguments[name] = text;
                    if (text.empty()) choice.arguments.erase(name);
                  });
    field->setProperty("type", qt_text(type));
    argument_fields_.emplace_back(field, key);
  }
}

void LaunchForm::show_row(std::size_t index) {
  index_ = index;
  list_arguments();
  KernelChoice choice = kernels_.as_run(row());
  show_fields_for(choice);
  show_text(*main_arguments_, join_words(choice.main_arguments));
  show_text(*python_, choice.source.python);
  show_text(*name_, choice.name);
  show_text(*flags_, flags_text(choice.source));
  for (const auto& [field, member] : texts_) show_text(*field, choice.*member);
  for (const auto& [field, key] : argument_fields_) show_text(*field, choice.arguments[key]);
  review();
}

void LaunchForm::show_field(QLineEdit* field, bool shows) {
  for (QFormLayout* form : findChildren<QFormLayout*>()) {
    if (form->indexOf(field) >= 0) form->setRowVisible(field, shows);
  }
}

void LaunchForm::show_fields_for(const KernelChoice& choice) {
  show_field(python_, is_python(choice));
  const bool is_capture = is_capture_file(choice.source.file);
  show_field(name_, !is_capture);
  show_field(flags_, !is_python(choice) && !is_capture);
  show_field(main_arguments_, choice.from_main);
  const KernelInfo* const kernel = kernels_.info_of(row());
  from_main_->setChecked(choice.from_main);
  from_main_->setVisible(choice.from_main || (kernel && kernel->is_used_by_main &&
                                              !choice.is_call && row().choice.capture.empty()));
  const bool takes_inputs = is_python(choice) || (kernel && takes_tensors(*kernel));
  // What a plan gave still shows, so that it can be cleared.
  for (const auto& [field, member] : texts_)
    show_field(field, field_applies(member, choice, takes_inputs) || !(choice.*member).empty());
}

void LaunchForm::turn_to_launcher() {
  const std::optional<std::size_t> launcher = kernels_.launcher_row(row());
  if (!launcher) return;
  kernels_.set_row(index_, {row().choice, false});
  kernels_.set_row(*launcher, {kernels_.rows().at(*launcher).choice, true});
  Q_EMIT kernels_.relisted();
  Q_EMIT row_wanted(static_cast<int>(*launcher));
}

void LaunchForm::take_main() {
  if (index_ >= kernels_.rows().size()) return;
  KernelRow edited{row().choice, row().ticked || from_main_->isChecked()};
  edited.choice.from_main = from_main_->isChecked();
  try {
    edited.choice.main_arguments =
        split_words(from_main_->isChecked() ? main_arguments_->text().toStdString() : "", "main()");
  } catch (const InputError& error) {
    return show_or_hide(*problem_, error.what());
  }
  kernels_.set_row(index_, std::move(edited));
  Q_EMIT kernels_.relisted();
}

void LaunchForm::take_name() {
  if (index_ >= kernels_.rows().size() || !name_->isModified()) return;
  name_->setModified(false);
  KernelRow edited{row().choice, true};
  edited.choice.name = name_->text().trimmed().toStdString();
  kernels_.set_row(index_, std::move(edited));
  Q_EMIT kernels_.relisted();
}

void LaunchForm::take_flags() {
  if (index_ >= kernels_.rows().size() || !flags_->isModified()) return;
  flags_->setModified(false);
  const KernelSource before = row().choice.source;
  try {
    kernels_.change_source(before, with_flags(before.file, flags_->text().toStdString()));
  } catch (const InputError& error) {
    problem_->setText(qt_text(error.what()));
    problem_->show();
  }
}

void LaunchForm::take_python() {
  if (index_ >= kernels_.rows().size() || !python_->isModified()) return;
  python_->setModified(false);
  const KernelSource before = row().choice.source;
  KernelSource after = before;
  after.python = python_->text().trimmed().toStdString();
  kernels_.change_source(before, anchored(after, std::filesystem::path(before.file).parent_path()));
}

void LaunchForm::review() {
  const KernelInfo* const kernel = kernels_.info_of(row());
  const KernelChoice choice = kernels_.as_run(row());
  KernelChoice guessed = kernels_.guesses_of(row());
  const std::optional<std::size_t> launcher = kernels_.launcher_row(row());
  launcher_->setVisible(launcher.has_value());
  if (launcher)
    launcher_->setText(fontMetrics().elidedText(
        qt_text("Time " + kernels_.rows().at(*launcher).choice.name + "(), which launches it"),
        Qt::ElideRight, std::max(width(), 200) - 16));
  for (const auto& [field, member] : texts_) show_guess(*field, guessed.*member);
  for (const auto& [field, key] : argument_fields_) show_guess(*field, guessed.arguments[key]);
  const std::string capture = file_name_of({{choice.capture}});
  summary_->setText(
      kernel ? qt_text(join({signature_of(*kernel), resources_of(*kernel),
                             capture.empty() ? "" : "It runs on the arguments of " + capture + "."},
                            "\n"))
             : QString());
  problem_->setText(qt_text(kernels_.problem_of(row())));
  for (QLabel* label : {summary_, problem_}) label->setHidden(label->text().isEmpty());
}

}  // namespace syncscope
