#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace syncscope::trace {

/// Gives the index of an entry in a table, and adds the entry if it is new.
template <class Entry>
class Interner {
 public:
  explicit Interner(std::vector<Entry>& table) : table_(&table) {
    for (const Entry& entry : table) known_.try_emplace(entry, &entry - table.data());
  }

  std::uint32_t operator()(const Entry& entry) {
    const auto [found, is_new] = known_.try_emplace(entry, table_->size());
    if (is_new) table_->push_back(entry);
    return found->second;
  }

 private:
  std::vector<Entry>* table_;
  std::map<Entry, std::uint32_t> known_;
};

}  // namespace syncscope::trace
