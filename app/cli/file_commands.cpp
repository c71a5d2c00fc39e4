#include <algorithm>
#include <iterator>

#include "app/cli/commands.h"
#include "app/program.h"
#include "core/analysis/ranking.h"
#include "core/io/document.h"
#include "core/report/comparison_table.h"

namespace syncscope {

int show_command(const std::vector<std::string>& files, const std::string& against,
                 const ImportOptions& options, const Outputs& outputs) {
  outputs.check();
  Recording all;
  for (const std::string& file : files) {
    Recording one = open_recording(file, options);
    std::ranges::move(one.runs, std::back_inserter(all.runs));
  }
  if (!against.empty()) count_speedups_from(all, against);
  return outputs.write(all) ? kDone : kBadInput;
}

int compare_command(const std::string& baseline, const std::string& candidate, double threshold,
                    const ImportOptions& options, const Outputs& outputs) {
  outputs.check();
  const Recording before = open_recording(baseline, options);
  const Comparison comparison =
      compare(before.runs, open_recording(candidate, options).runs, threshold);
  // A check that compared nothing must not pass.
  if (comparison.changes.empty()) throw InputError(comparison_sentence(comparison));
  if (outputs.claims_standard_output()) std::ranges::for_each(comparison.warnings, say);
  if (!outputs.write(comparison)) return kBadInput;
  return comparison.has_regression() ? kPointFailed : kDone;
}

}  // namespace syncscope
