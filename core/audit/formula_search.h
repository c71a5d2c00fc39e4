#pragma once

#include <optional>
#include <span>

#include "core/audit/formula.h"
#include "core/audit/printed_numbers.h"

namespace syncscope::trace {

/// The weight of a match is in bits: those of the digits that agree, less those that it takes to
/// say which timer and which formula. Chance gives a weight of n about once in 2^n tries.
struct Fit {
  Formula formula;
  double cost = 0;
  double weight = 0;
};

class FormulaSearch {
 public:
  /// `open` has the indices of the numbers that are not explained yet. The search takes its work
  /// from `steps_left`, and tries only cheap formulas once they are spent.
  FormulaSearch(const NumberSeries& series, std::span<const std::size_t> open,
                std::int64_t& steps_left);

  /// The numbers that formulas are drawn from, in order.
  const std::vector<std::size_t>& probes() const { return probes_; }

  /// The best formula with at least that weight. `cost` is that of naming these readings. A trim
  /// that the program is known to use costs little.
  std::optional<Fit> best_fit(const Readings& readings, std::span<const Trim> known_trims,
                              double cost, double least_weight);
  /// A sample has only the numbers that it was weighed on.
  std::vector<ExplainedNumber> explain(const Readings& readings, const Formula& formula,
                                       bool is_sample = false) const;

 private:
  struct Trial;

  void try_statistics(Trial& trial, Formula formula, const ExplainedNumber& probe, double cost);
  void try_scales(Trial& trial, Formula formula, const ExplainedNumber& probe, double value,
                  double cost);
  void weigh(Trial& trial, const Formula& formula, double cost);
  double weight_of(const Readings& readings, const Formula& formula, std::size_t most,
                   std::vector<ExplainedNumber>& explained) const;
  /// For the line's other statistics that the same measurements give.
  double bits_beside(const Readings& readings, Formula formula, const ExplainedNumber& made) const;

  const NumberSeries& series_;
  std::span<const std::size_t> open_;
  std::vector<std::size_t> probes_;
  double most_weight_ = 0;  ///< Of a match that explains everything and costs nothing.
  std::int64_t& steps_left_;
};

}  // namespace syncscope::trace
