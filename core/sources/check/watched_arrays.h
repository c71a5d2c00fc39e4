#pragma once

#include <optional>
#include <vector>

#include "core/sources/check/array_tools.h"

namespace syncscope {

enum class ArrayUse {
  read,
  updated,      ///< It is changed, and its old values may matter.
  overwritten,  ///< It is changed, whatever it held.
};

/// What one run does to an instance's arrays. It holds for every instance of that case.
struct ArrayUses {
  std::vector<ArrayUse> each;
  bool adds_gradients = false;
};

/// An instance's arrays, with what it takes to put them back as they were.
class WatchedArrays {
 public:
  struct Entry {
    Array array;       ///< Only its description: its address may have changed.
    ArrayStats first;  ///< Of the values that a run starts from.
    ArrayUse use = ArrayUse::read;
    std::optional<Array> saved;     ///< Those values, if it is updated.
    std::optional<Array> original;  ///< What it held before `write`.
    bool was_lost = false;          ///< There was no room to save it before its first run.
  };

  /// Before the instance first runs, or once it is restored. Without `known`, call `learn` after
  /// one run.
  WatchedArrays(Instance& instance, ArrayTools& tools, const ArrayUses* known = nullptr);
  WatchedArrays(const WatchedArrays&) = delete;
  WatchedArrays& operator=(const WatchedArrays&) = delete;
  /// Leaves the user's data as it found it.
  ~WatchedArrays();

  /// Finds which arrays the run changed, and with a few more runs whether their old values matter.
  void learn();

  const std::vector<Entry>& entries() const { return entries_; }
  ArrayUses uses() const;
  bool needs_restoring() const;
  bool is_intact(std::size_t index);

  void queue_restore(Stream& stream);
  void restore();
  void poison_overwritten();

  /// Saves an array's values for `put_back`, unless they are saved. `same` may hold them already.
  const Array& keep_original(std::size_t index, const Array* same = nullptr);
  /// Gives an array other values, from which runs then start.
  void write(std::size_t index, const Array& values, const Transform& how = {});
  /// Undoes each `write` of an array whose original was kept.
  void put_back();

 private:
  std::uint64_t hash_of(std::size_t index) { return tools_.survey(instance_.open(index)).hash; }
  void assign(std::size_t index, const Array& values, const Transform& how = {});
  /// Of all that a run leaves behind.
  std::vector<std::uint64_t> run_and_hash(const std::vector<std::size_t>& changed);
  void find_overwritten(const std::vector<std::size_t>& changed,
                        const std::vector<std::uint64_t>& usual);

  Instance& instance_;
  ArrayTools& tools_;
  std::vector<Entry> entries_;
  bool adds_gradients_ = false;
};

}  // namespace syncscope
