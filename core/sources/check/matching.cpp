#include "core/sources/check/matching.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

using Watched = WatchedArrays::Entry;
using Indices = std::vector<std::size_t>;

Indices indices_where(const Side& side, const std::function<bool(const Watched&)>& test) {
  Indices indices;
  for (std::size_t i = 0; i < side.arrays.entries().size(); ++i) {
    if (test(side.entry(i))) indices.push_back(i);
  }
  return indices;
}

bool may_be_input(const Watched& entry) {
  return entry.use != ArrayUse::overwritten && !entry.array.is_output;
}

bool is_changed(const Watched& entry) { return entry.use != ArrayUse::read; }

/// "x" for self.x, x_ptr and d_X.
std::string plain_name(const Array& array) {
  std::string name = lower_case(array.name.substr(array.name.rfind('.') + 1));
  if (name.ends_with("_ptr")) name.resize(name.size() - 4);
  return name.starts_with("d_") ? name.substr(2) : name;
}

/// Takes the first of `free` that passes out of it.
std::optional<std::size_t> take_first(Indices& free, const std::function<bool(std::size_t)>& test) {
  const auto found = std::ranges::find_if(free, test);
  if (found == free.end()) return std::nullopt;
  const std::size_t index = *found;
  free.erase(found);
  return index;
}

/// For one side that returns its outputs, and one that writes them to its arrays.
void match_results_with_arrays(Side& returning, Side& writing, Indices written) {
  for (std::size_t k = 0; k < returning.first_results.size() && !written.empty(); ++k) {
    const ArrayView& result = returning.first_results[k].view;
    std::optional<std::size_t> place = take_first(written, [&](std::size_t i) {
      const ArrayView& array = writing.entry(i).array.view;
      return array.scalar == result.scalar && array.count >= result.count;
    });
    if (!place) place = take_first(written, [](std::size_t) { return true; });
    returning.places.push_back({true, k});
    writing.places.push_back({false, place.value_or(0)});
  }
}

void require_as_many(std::size_t ours, std::size_t theirs, const std::string& reference) {
  if (ours == theirs) return;
  throw PointError(Status::wrong_result,
                   fmt::format("it gives {}, but {} gives {}", format_plural(ours, "output"),
                               reference, theirs));
}

bool is_returned(const Side& side, const Watched& entry) {
  return std::ranges::any_of(side.first_results, [&](const Array& result) {
    return result.view.data == entry.array.view.data || result.name == entry.array.name;
  });
}

void match_arrays(Side& ours, Side& theirs, const ArrayPairs& pairs, bool are_kernels,
                  const std::string& reference) {
  Indices our_rest = indices_where(ours, is_changed);
  Indices their_rest = indices_where(theirs, is_changed);
  for (const auto& [i, j] : pairs) {
    std::erase(our_rest, i);
    std::erase(their_rest, j);
    // A reference that returns its input in place is also matched by a candidate that returns a
    // copy.
    if (!is_changed(theirs.entry(j)) ||
        (is_returned(theirs, theirs.entry(j)) && !is_changed(ours.entry(i))))
      continue;
    ours.places.push_back({false, i});
    theirs.places.push_back({false, j});
  }
  if (are_kernels || !theirs.first_results.empty() || their_rest.empty()) return;
  require_as_many(std::min(our_rest.size(), their_rest.size()), their_rest.size(), reference);
  for (std::size_t k = 0; k < their_rest.size(); ++k) {
    ours.places.push_back({false, our_rest[k]});
    theirs.places.push_back({false, their_rest[k]});
  }
}

}  // namespace

ArrayPairs pair_by_values(const Side& ours, const Side& theirs) {
  ArrayPairs pairs;
  for (const std::size_t i : indices_where(ours, may_be_input)) {
    const Watched& our = ours.entry(i);
    Indices same = indices_where(theirs, [&](const Watched& their) {
      return may_be_input(their) && their.first.hash == our.first.hash &&
             their.array.view.count == our.array.view.count;
    });
    std::optional<std::size_t> pair = take_first(same, [&](std::size_t j) {
      return plain_name(theirs.entry(j).array) == plain_name(our.array);
    });
    // Zeros could as well be a bias as an accumulator.
    if (!pair && !same.empty() && !our.first.is_constant()) pair = same.front();
    if (pair) pairs[i] = *pair;
  }
  return pairs;
}

ArrayPairs pair_arguments(const Side& ours, const Side& theirs) {
  const auto is_like = [](const Watched& a, const Watched& b) {
    return a.array.is_argument && b.array.is_argument && a.array.view.count == b.array.view.count;
  };
  ArrayPairs pairs;
  if (!std::ranges::equal(ours.arrays.entries(), theirs.arrays.entries(), is_like)) return pairs;
  for (std::size_t i = 0; i < ours.arrays.entries().size(); ++i) pairs[i] = i;
  return pairs;
}

ArrayPairs pair_buffers(const Side& kernel, const Side& callable) {
  Indices buffers = indices_where(kernel, may_be_input);
  Indices free = indices_where(callable, may_be_input);
  std::ranges::stable_sort(buffers, {}, [&](std::size_t i) { return is_changed(kernel.entry(i)); });
  ArrayPairs pairs;
  for (const bool by_name : {true, false}) {
    for (const std::size_t i : buffers) {
      const Array& buffer = kernel.entry(i).array;
      if (pairs.contains(i)) continue;
      const std::optional<std::size_t> pair = take_first(free, [&](std::size_t j) {
        const Array& array = callable.entry(j).array;
        return array.view.scalar == buffer.view.scalar && array.view.count <= buffer.view.count &&
               (!by_name || plain_name(array) == plain_name(buffer));
      });
      if (pair) pairs[i] = *pair;
      if (pair || by_name || is_changed(kernel.entry(i))) continue;
      throw PointError(Status::failed,
                       fmt::format("they cannot be compared, because the callable has no array of "
                                   "the type of {} that fits its {}",
                                   buffer.name, format_plural(buffer.view.count, "value")));
    }
  }
  return pairs;
}

void match_outputs(Side& ours, Side& theirs, const ArrayPairs& pairs, bool are_kernels,
                   const std::string& reference) {
  const std::size_t our_results = ours.first_results.size();
  const std::size_t their_results = theirs.first_results.size();
  const Indices our_written = indices_where(ours, is_changed);
  const Indices their_written = indices_where(theirs, is_changed);
  const bool has_none = our_results == 0 && our_written.empty() && !are_kernels;
  if (has_none || (their_results == 0 && their_written.empty()))
    throw PointError(Status::failed,
                     fmt::format("{} returns no array or number and changes none, so there is "
                                 "nothing to compare; make it return its output",
                                 has_none ? "it" : reference));
  if (our_results == 0 && their_results > 0) {
    require_as_many(std::min(our_written.size(), their_results), their_results, reference);
    return match_results_with_arrays(theirs, ours, our_written);
  }
  if (our_results > 0 && their_results == 0)
    return match_results_with_arrays(ours, theirs, their_written);
  require_as_many(our_results, their_results, reference);
  for (std::size_t k = 0; k < our_results; ++k) {
    ours.places.push_back({true, k});
    theirs.places.push_back({true, k});
  }
  match_arrays(ours, theirs, pairs, are_kernels, reference);
  if (ours.places.empty())
    throw PointError(
        Status::failed,
        reference + " writes none of the buffers that they share, so there is nothing to compare");
}

}  // namespace syncscope
