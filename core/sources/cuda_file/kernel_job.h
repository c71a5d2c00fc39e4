#pragma once

#include <set>

#include "core/sources/cuda_file/guarded_buffer.h"
#include "core/sources/cuda_file/kernel_workload.h"

namespace syncscope {

/// A user's kernel in one case, with its arguments on the device. As an instance, its arrays are
/// the first copies of its buffers.
class KernelJob : public UserJob, public Instance {
 public:
  /// Another seed gives its random fills other values.
  KernelJob(const KernelWorkload& workload, const Site& site, std::uint32_t seed = 0);

  void launch(Stream& stream) override;
  /// There is no CPU reference, so it checks only the guard zones.
  CheckResult check(Stream& stream) override;
  void check_afterwards(Stream& stream) override;

  void restore(Stream& stream) override;
  void queue_restore(Stream& stream) override { refill(stream, last_copy_); }
  LaunchTraits traits() const override { return traits_; }
  std::optional<GridSize> grid_size() const override;
  std::vector<std::string> stages() const override { return {workload_.info().name}; }

  Instance& instance() override { return *this; }
  void rewind() override { use_copy(0); }
  bool was_instance_last() const override { return last_copy_ == 0; }
  void keep_values() override;

  std::size_t count_arrays() override { return buffers_.size(); }
  Array open(std::size_t index) override;
  void run(std::optional<std::uint32_t> seed) override;

  const KernelLaunch& arguments() const { return launch_; }

 private:
  void use_copy(Size copy);
  void refill(Stream& stream, Size copy);
  Duration launch_and_wait(Stream& stream);

  const KernelWorkload& workload_;
  Site site_;
  KernelLaunch launch_;
  std::unique_ptr<LoadedKernel> kernel_;
  std::map<std::size_t, GuardedBuffer> buffers_;  ///< By their parameters' indices.
  std::map<std::size_t, Array> kept_;  ///< What they are restored to, if not their fills.
  std::vector<void*> values_;
  std::unique_ptr<Stream> default_stream_;
  LaunchTraits traits_;
  std::set<Size> overwritten_copies_;
  Size copy_ = 0;
  Size last_copy_ = 0;
};

/// The index among an instance's arrays of a parameter's buffer.
std::size_t buffer_index(const KernelLaunch& launch, std::size_t parameter);

}  // namespace syncscope
