#include "core/sources/check/watched_arrays.h"

#include <algorithm>
#include <exception>

#include "core/model/errors.h"

namespace syncscope {

WatchedArrays::WatchedArrays(Instance& instance, ArrayTools& tools, const ArrayUses* known)
    : instance_(instance), tools_(tools), entries_(instance.count_arrays()) {
  if (known && known->each.size() != entries_.size()) known = nullptr;
  adds_gradients_ = known && known->adds_gradients;
  // A large cache or table is most likely only read, and its copy could starve the first run.
  Bytes on_device;
  std::optional<Bytes> room;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    Entry& entry = entries_[i];
    entry.array = instance.open(i);
    entry.first = tools.survey(entry.array);
    if (known) entry.use = known->each[i];
    const Bytes wanted = on_device + (entry.array.is_on_device ? entry.array.bytes() : Bytes{});
    if (!known && !room && wanted > Bytes{256 * kMi})
      room = {tools.device().free_memory().count / 3};
    if (known ? entry.use != ArrayUse::updated : room && wanted > *room) continue;
    on_device = wanted;
    entry.saved = tools.copy_of(entry.array);
  }
}

WatchedArrays::~WatchedArrays() {
  try {
    put_back();
    restore();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The context is lost, and its memory with it.
  }
}

void WatchedArrays::learn() {
  std::vector<std::size_t> changed;
  std::vector<Array> after_first;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    Entry& entry = entries_[i];
    const Array now = instance_.open(i);
    if (now.view.count != entry.array.view.count || tools_.survey(now).hash == entry.first.hash) {
      entry.saved.reset();
      continue;
    }
    changed.push_back(i);
    after_first.push_back(tools_.copy_of(now));
    entry.use = ArrayUse::updated;
    entry.was_lost = !entry.saved;
    if (entry.was_lost) write(i, after_first.back());
  }
  adds_gradients_ = instance_.drop_gradients();
  if (changed.empty()) return;
  restore();
  const std::vector<std::uint64_t> usual = run_and_hash(changed);
  bool was_set_up = false;
  for (std::size_t k = 0; k < changed.size(); ++k) {
    Entry& entry = entries_[changed[k]];
    if (usual[k] != entry.first.hash || entry.was_lost || entry.array.is_argument) continue;
    // Only the first run writes it, as when weights are packed.
    entry.use = ArrayUse::read;
    entry.saved.reset();
    write(changed[k], after_first[k]);
    was_set_up = true;
  }
  after_first.clear();
  if (was_set_up) restore();
  find_overwritten(changed, was_set_up ? run_and_hash(changed) : usual);
  restore();
}

std::vector<std::uint64_t> WatchedArrays::run_and_hash(const std::vector<std::size_t>& changed) {
  instance_.run(0);
  std::vector<std::uint64_t> hashes;
  hashes.reserve(changed.size());
  for (const std::size_t i : changed) hashes.push_back(hash_of(i));
  for (const Array& result : instance_.results()) hashes.push_back(tools_.survey(result).hash);
  return hashes;
}

void WatchedArrays::find_overwritten(const std::vector<std::size_t>& changed,
                                     const std::vector<std::uint64_t>& usual) {
  // Each takes a run, and one that changes many arrays is updating them.
  constexpr std::size_t kMostOutputs = 6;
  if (changed.size() > kMostOutputs) return;
  for (const std::size_t i : changed) {
    Entry& entry = entries_[i];
    // Other integers could be indices that lead out of bounds.
    if (entry.use != ArrayUse::updated || !is_real(entry.array.view.scalar)) continue;
    const Array result = tools_.copy_of(instance_.open(i));
    restore();
    assign(i, result, {.jitter = 1, .is_by_index = true});
    try {
      if (run_and_hash(changed) != usual) continue;
    } catch (const PointError& error) {
      if (error.ends_run()) throw;
      continue;
    }
    entry.use = ArrayUse::overwritten;
    entry.saved.reset();
  }
}

ArrayUses WatchedArrays::uses() const {
  ArrayUses uses{.adds_gradients = adds_gradients_};
  for (const Entry& entry : entries_) uses.each.push_back(entry.use);
  return uses;
}

bool WatchedArrays::needs_restoring() const {
  return adds_gradients_ || std::ranges::count(entries_, ArrayUse::updated, &Entry::use) > 0;
}

bool WatchedArrays::is_intact(std::size_t index) {
  return hash_of(index) == entries_[index].first.hash;
}

void WatchedArrays::queue_restore(Stream& stream) {
  if (adds_gradients_) instance_.drop_gradients();
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const std::optional<Array>& saved = entries_[i].saved;
    if (!saved || entries_[i].use != ArrayUse::updated) continue;
    const Array now = instance_.open(i);
    if (now.bytes() != saved->bytes()) continue;
    ArrayTools::queue_copy(stream, *saved, now);
    instance_.commit(i);
  }
}

void WatchedArrays::restore() {
  if (adds_gradients_) instance_.drop_gradients();
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    // Before `learn`, any array that was saved may have changed.
    if (const std::optional<Array>& saved = entries_[i].saved) assign(i, *saved);
  }
}

void WatchedArrays::poison_overwritten() {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    if (entries_[i].use != ArrayUse::overwritten) continue;
    tools_.poison(instance_.open(i));
    instance_.commit(i);
  }
}

void WatchedArrays::assign(std::size_t index, const Array& values, const Transform& how) {
  tools_.transform(values, instance_.open(index), how);
  instance_.commit(index);
}

const Array& WatchedArrays::keep_original(std::size_t index, const Array* same) {
  Entry& entry = entries_[index];
  if (entry.original) return *entry.original;
  if (entry.saved) return entry.original.emplace(*entry.saved);
  const bool can_share = same && same->view.scalar == entry.array.view.scalar &&
                         same->view.count == entry.array.view.count;
  return entry.original.emplace(can_share ? *same : tools_.copy_of(instance_.open(index)));
}

void WatchedArrays::write(std::size_t index, const Array& values, const Transform& how) {
  Entry& entry = entries_[index];
  assign(index, values, how);
  const Array now = instance_.open(index);
  entry.first = tools_.survey(now);
  if (entry.use == ArrayUse::updated) entry.saved = tools_.copy_of(now);
}

void WatchedArrays::put_back() {
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    Entry& entry = entries_[i];
    if (!entry.original) continue;
    write(i, *entry.original);
    entry.original.reset();
  }
}

}  // namespace syncscope
