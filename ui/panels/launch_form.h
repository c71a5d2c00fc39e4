#pragma once

#include <QWidget>
#include <functional>
#include <utility>

#include "ui/models/kernel_list.h"

class QCheckBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QToolButton;

namespace syncscope {

/// How one of the user's kernels is compiled and launched. An empty field shows its guess.
class LaunchForm : public QWidget {
  Q_OBJECT

 public:
  explicit LaunchForm(KernelList& kernels);

  void show_row(std::size_t index);

 Q_SIGNALS:
  void row_wanted(int index);

 private:
  using Edit = std::function<void(KernelChoice&, const std::string&)>;

  const KernelRow& row() const { return kernels_.rows().at(index_); }
  QLineEdit* add_field(QFormLayout& form, const QString& id, const QString& name,
                       const QString& tip, const Edit& edit);
  void add_text(QFormLayout& form, const char* name, const char* tip,
                std::string KernelChoice::*member);
  QWidget* make_extras();
  void share_inputs();
  void list_arguments();
  void show_fields_for(const KernelChoice& choice);
  void show_field(QLineEdit* field, bool shows);
  void turn_to_launcher();
  void take_main();
  void take_name();
  void take_flags();
  void take_python();
  void review();

  KernelList& kernels_;
  std::size_t index_ = 0;
  QLineEdit* name_ = nullptr;
  QLineEdit* flags_ = nullptr;
  QLineEdit* python_ = nullptr;
  QLineEdit* main_arguments_ = nullptr;
  QLabel* summary_;
  QLabel* problem_;
  QToolButton* launcher_;
  QCheckBox* from_main_;
  QFormLayout* arguments_;
  std::vector<std::pair<QLineEdit*, std::string KernelChoice::*>> texts_;
  std::vector<std::pair<QLineEdit*, std::string>> argument_fields_;
};

}  // namespace syncscope
