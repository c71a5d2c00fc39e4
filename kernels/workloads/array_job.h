#pragma once

#include <memory>
#include <vector>

#include "kernels/workloads/recipe.h"

namespace syncscope {

/// One of a job's arrays, in all its copies.
struct PlacedArray {
  ArraySpec spec;
  Fill fill;
  std::shared_ptr<Buffer> buffer;
};

/// A recipe at one size.
class ArrayJob : public Job {
 public:
  ArrayJob(const Recipe& recipe, Device& device, Stream& stream, BufferPool& pool,
           const JobRequest& request);

  void launch(Stream& stream) override;
  CheckResult check(Stream& stream) override;
  std::vector<std::string> stages() const override;
  void launch_stage(std::size_t stage, Stream& stream) override;
  std::span<std::byte> output() override;
  double repeats() const override { return static_cast<double>(operands_.repeats); }

 private:
  void fill(const PlacedArray& array, Size copies, Stream& stream);
  void use_copy(Size copy);

  const Recipe& recipe_;
  Device& device_;
  JobRequest request_;
  std::vector<PlacedArray> arrays_;
  Operands operands_;
  Size copy_ = 0;
  bool launched_ = false;
};

}  // namespace syncscope
