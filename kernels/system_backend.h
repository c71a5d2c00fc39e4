#pragma once

#include "core/device/backend.h"

namespace syncscope {

/// The devices of this machine and the built-in workloads.
class SystemBackend : public Backend {
 public:
  /// `server` is a program that takes --serve.
  explicit SystemBackend(std::string server = "/proc/self/exe", Interpreter* python = nullptr);

  const Catalogue& catalogue() const override { return catalogue_; }
  void start_driver() override;
  Survey survey() override;
  void name_libraries(DeviceInfo& device) override;
  std::map<std::string, double> read_clocks() override;
  std::vector<GpuUse> read_gpu_use() override;
  std::unique_ptr<Device> open(const DeviceInfo& device) override;

  std::vector<std::string> child_command() const override { return {server_, "--serve"}; }
  Interpreter* interpreter() const override { return interpreter_; }

 private:
  std::string server_;
  Interpreter* interpreter_;
  Catalogue catalogue_;
};

}  // namespace syncscope
