#pragma once

#include <QWidget>

#include "ui/models/preferences.h"
#include "ui/models/workbench.h"

class QComboBox;
class QMenu;
class QPushButton;

namespace syncscope {

/// Where plans run: on which machines, and on which of their devices.
class DevicePicker : public QWidget {
  Q_OBJECT

 public:
  DevicePicker(const Workbench& workbench, Preferences& preferences);

  /// Never empty.
  const std::vector<std::string>& launchers() const { return launchers_; }
  /// Throws InputError for one that is no command.
  void set_launchers(std::vector<std::string> launchers);
  /// None until this machine has been surveyed. One with no id stands for each machine's first.
  std::optional<DeviceInfo> device() const;
  /// Chooses this device now, or when it is found.
  void want_device(const std::string& id);
  /// Asks for a launcher, and turns to its machine.
  void add_target();

 Q_SIGNALS:
  void device_changed();
  void refused(const QString& reason);

 private:
  void fill_menu();
  void list_devices();
  void toggle(const std::string& launcher);

  /// As set_launchers, but a refusal is a signal.
  void try_launchers(std::vector<std::string> launchers);

  const Workbench& workbench_;
  Preferences& preferences_;
  QPushButton* where_;
  QMenu* menu_;
  QComboBox* box_;
  QStringList known_;
  std::vector<std::string> launchers_{kThisMachine};
  std::vector<DeviceInfo> devices_;
  std::string wanted_;
};

}  // namespace syncscope
