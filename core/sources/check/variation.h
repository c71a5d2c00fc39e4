#pragma once

#include <string>
#include <vector>

#include "core/sources/check/matching.h"

namespace syncscope {

/// Gives the inputs that a candidate and its reference share other values, in the same buffers, for
/// as long as it lives.
class InputVariation {
 public:
  InputVariation(Side& ours, Side& theirs, const ArrayPairs& pairs, ArrayTools& tools);
  InputVariation(const InputVariation&) = delete;
  InputVariation& operator=(const InputVariation&) = delete;
  ~InputVariation();

  bool is_possible() const { return !inputs_.empty(); }
  /// The reference's inputs of real data that cannot be varied, since the candidate has no array
  /// with their values, or has them in a second order too.
  std::vector<std::string> fixed_inputs() const;
  /// How many inputs `transform` changes.
  std::size_t count_scalable() const { return scalable_.size(); }
  bool are_scalable_on_device() const;
  /// Whether they can be negated or enlarged, which on a GPU integers cannot: they may be indices.
  bool can_scale() const;

  // Each starts from the first values, and gives false if it changed nothing.

  /// Takes the values of an instance that was made with another seed: the candidate's twin if
  /// `is_ours`, and else the reference's.
  bool renew(Instance& twin, bool is_ours);
  /// The same for the reference's other inputs, which it may have derived from those.
  bool renew_the_rest(Instance& twin);
  /// Of the floating-point inputs if there are any, and else of the integers.
  bool transform(Transform how, bool only_first = false);

 private:
  using Pair = std::pair<std::size_t, std::size_t>;

  void start_over();
  void keep(const Pair& pair);
  void write(const Pair& pair, const Array& values, const Transform& how);

  Side& ours_;
  Side& theirs_;
  ArrayTools& tools_;
  std::vector<Pair> inputs_;
  std::vector<Pair> scalable_;
  std::vector<std::size_t> fixed_;  ///< Of the reference's arrays.
  bool are_scalable_whole_ = false;
  bool may_renew_integers_ = true;
};

}  // namespace syncscope
