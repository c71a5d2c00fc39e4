#include "core/sources/check/variation.h"

#include <algorithm>
#include <exception>
#include <set>

namespace syncscope {
namespace {

using Varied = WatchedArrays::Entry;

bool is_an_input(const Varied& entry) {
  return entry.use != ArrayUse::overwritten && !entry.array.is_output && !entry.array.is_fixed;
}

/// As opposed to a mask, a table of indices or an empty buffer.
bool holds_data(const Varied& entry) {
  return is_an_input(entry) && entry.first.fractions > 0 && !entry.first.is_constant();
}

bool holds_indices(const Varied& entry) {
  return entry.use == ArrayUse::read && !is_real(entry.array.view.scalar) &&
         !entry.first.is_constant();
}

}  // namespace

InputVariation::InputVariation(Side& ours, Side& theirs, const ArrayPairs& pairs, ArrayTools& tools)
    : ours_(ours), theirs_(theirs), tools_(tools) {
  std::set<std::uint64_t> rearranged;
  for (std::size_t i = 0; i < ours.arrays.entries().size(); ++i) {
    if (pairs.contains(i)) continue;
    if (holds_data(ours.entry(i))) rearranged.insert(ours.entry(i).first.unordered_hash);
    // New indices beside old ones could lead out of bounds.
    may_renew_integers_ = may_renew_integers_ && !holds_indices(ours.entry(i));
  }
  for (const auto& [i, j] : pairs) {
    if (is_an_input(ours.entry(i)) && is_an_input(theirs.entry(j)) &&
        !rearranged.contains(theirs.entry(j).first.unordered_hash))
      inputs_.emplace_back(i, j);
  }
  for (std::size_t j = 0; j < theirs.arrays.entries().size(); ++j) {
    if (std::ranges::count(inputs_, j, &Pair::second) > 0) continue;
    if (holds_data(theirs.entry(j))) fixed_.push_back(j);
    may_renew_integers_ = may_renew_integers_ && !holds_indices(theirs.entry(j));
  }
  const auto choose = [&](const auto& test) {
    for (const Pair& pair : scalable_.empty() ? inputs_ : std::vector<Pair>()) {
      if (test(theirs.entry(pair.second))) scalable_.push_back(pair);
    }
  };
  choose(holds_data);
  are_scalable_whole_ = scalable_.empty();
  choose([](const Varied& entry) { return is_real(entry.array.view.scalar); });
  choose([&](const Varied& entry) {
    return may_renew_integers_ && entry.array.view.scalar != Scalar::boolean;
  });
}

InputVariation::~InputVariation() {
  try {
    start_over();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // The sides try again when they end.
  }
}

std::vector<std::string> InputVariation::fixed_inputs() const {
  std::vector<std::string> names;
  names.reserve(fixed_.size());
  for (const std::size_t j : fixed_) names.push_back(theirs_.entry(j).array.name);
  return names;
}

bool InputVariation::are_scalable_on_device() const {
  return std::ranges::any_of(
      scalable_, [&](const Pair& pair) { return ours_.entry(pair.first).array.is_on_device; });
}

bool InputVariation::can_scale() const {
  return !scalable_.empty() && (is_real(ours_.entry(scalable_.front().first).array.view.scalar) ||
                                !are_scalable_on_device());
}

void InputVariation::start_over() {
  ours_.arrays.put_back();
  theirs_.arrays.put_back();
}

void InputVariation::keep(const Pair& pair) {
  theirs_.arrays.keep_original(pair.second, &ours_.arrays.keep_original(pair.first));
}

void InputVariation::write(const Pair& pair, const Array& values, const Transform& how) {
  ours_.arrays.write(pair.first, values, how);
  theirs_.arrays.write(pair.second, values, how);
}

bool InputVariation::renew(Instance& twin, bool is_ours) {
  start_over();
  const Side& model = is_ours ? ours_ : theirs_;
  if (twin.count_arrays() != model.arrays.entries().size()) return false;
  std::vector<std::pair<Pair, Array>> renewed;
  for (const Pair& pair : inputs_) {
    const std::size_t index = is_ours ? pair.first : pair.second;
    const Array& old = model.entry(index).array;
    const Array fresh = twin.open(index);
    if (fresh.view.count != old.view.count || fresh.view.scalar != old.view.scalar) return false;
    const ArrayStats stats = tools_.survey(fresh);
    // An empty buffer holds anything.
    const bool is_data = stats.finite == fresh.view.count && !stats.is_constant() &&
                         !model.entry(index).first.is_constant();
    if (stats.hash != model.entry(index).first.hash &&
        (is_data || model.entry(index).use == ArrayUse::read) &&
        (may_renew_integers_ || is_real(old.view.scalar)))
      renewed.emplace_back(pair, fresh);
  }
  // All before any, since two may be views of the same memory.
  for (const auto& [pair, values] : renewed) keep(pair);
  for (const auto& [pair, values] : renewed) write(pair, values, {});
  return !renewed.empty();
}

bool InputVariation::renew_the_rest(Instance& twin) {
  bool has_changed = false;
  for (const std::size_t j : fixed_) {
    const Array fresh = twin.open(j);
    if (fresh.view.count != theirs_.entry(j).array.view.count ||
        tools_.survey(fresh).hash == theirs_.entry(j).first.hash)
      continue;
    theirs_.arrays.keep_original(j);
    theirs_.arrays.write(j, fresh);
    has_changed = true;
  }
  return has_changed;
}

bool InputVariation::transform(Transform how, bool only_first) {
  start_over();
  how.is_by_index = are_scalable_whole_;
  std::vector<Pair> chosen = scalable_;
  std::erase_if(chosen, [&](const Pair& pair) {
    return only_first && pair.second != scalable_.front().second;
  });
  for (const Pair& pair : chosen) keep(pair);
  for (const Pair& pair : chosen) {
    // Both get the values of the one whose array has no slack at its end.
    const Array& our = ours_.arrays.keep_original(pair.first);
    const Array& their = theirs_.arrays.keep_original(pair.second);
    write(pair, our.view.count < their.view.count ? our : their, how);
  }
  return !chosen.empty();
}

}  // namespace syncscope
