#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/model/run_card.h"

namespace syncscope {

struct HistoryLimit {
  std::size_t runs = 1000;
  Bytes size{kGi};
};

/// A name that no other run has, and that sorts after those of earlier ones.
std::string new_run_id();

/// The runs that are kept between starts. Each has a recording and a small card of its own, and no
/// file is shared, so any number of processes can use one folder. A method that writes or loads
/// throws InputError.
class History {
 public:
  explicit History(std::filesystem::path folder, HistoryLimit limit = {})
      : folder_(std::move(folder)), limit_(limit) {}

  /// Oldest first.
  std::vector<RunCard> cards() const;
  Run load(const RunCard& card) const;
  /// Of its recording; 0 if that is gone.
  Bytes size_of(const RunCard& card) const;

  /// Past the limit the oldest others go. A permanent run never does, and is not counted.
  void store(const RunCard& card, Run run) const;
  /// Does nothing for a run that is gone.
  void update(const RunCard& card) const;
  void remove(const RunCard& card) const;

  /// Stores the runs of a journal, and removes it. One that cannot be read is set aside.
  void adopt(const std::filesystem::path& journal) const;

 private:
  std::filesystem::path path_of(const RunCard& card, const char* extension) const {
    return folder_ / (card.id + extension);
  }
  void prune(const RunCard& newest) const;

  std::filesystem::path folder_;
  HistoryLimit limit_;
};

}  // namespace syncscope
