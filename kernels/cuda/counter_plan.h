#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/model/counters.h"

struct CUpti_Profiler_Host_Object;

namespace syncscope {

/// How one chip collects our counters. It needs no GPU. Its calls throw `unsupported`.
class CounterPlan {
 public:
  /// `availability` is the device's own list, which a chip that is newer than CUPTI needs.
  explicit CounterPlan(const std::string& chip, std::span<const std::uint8_t> availability = {});

  static std::vector<std::string> known_chips();

  /// Those that the chip has.
  const std::vector<const char*>& names() const { return names_; }
  const std::vector<std::uint8_t>& image() const { return image_; }
  std::size_t passes() const;
  /// Of the one range in the data. A counter with no value is left out.
  CounterValues values_in(std::span<const std::uint8_t> data) const;

 private:
  std::shared_ptr<CUpti_Profiler_Host_Object> host_;
  std::vector<const char*> names_;
  std::vector<std::uint8_t> image_;
};

}  // namespace syncscope
