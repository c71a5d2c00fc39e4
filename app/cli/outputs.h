#pragma once

#include <string>

#include "core/model/recording.h"

namespace syncscope {

/// Where the user wants the results. "-" is standard output.
struct Outputs {
  std::string csv;
  std::string save;
  bool json = false;

  /// Throws InputError for outputs that cannot work, before anything is measured.
  void check() const;
  /// Tries every output, even after one has failed. False if any did.
  bool write(const Recording& recording) const;
};

}  // namespace syncscope
