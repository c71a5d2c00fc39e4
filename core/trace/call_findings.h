#pragma once

#include <map>

#include "core/model/finding.h"
#include "core/trace/queues.h"

namespace syncscope::trace {

bool is_large_pageable_copy(const Work& work);

/// Gathers the problems that need no timer, such as failed launches and pageable copies, by their
/// locations.
class CallFindings {
 public:
  void add(const ProcessTrace& process, const std::vector<ThreadQueue>& queues);
  std::vector<Finding> findings() const;

 private:
  struct Failures {
    std::size_t count = 0;
    std::uint32_t error = 0;
    std::string call;
  };

  struct Copies {
    std::size_t count = 0;
    Bytes bytes;
    Duration time{};
    bool is_async = false;
  };

  std::map<Location, Failures> failures_;
  std::map<Location, std::size_t> unrecorded_;
  std::map<Location, Copies> copies_;
};

}  // namespace syncscope::trace
