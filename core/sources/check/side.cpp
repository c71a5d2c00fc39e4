#include "core/sources/check/side.h"

#include <fmt/format.h>

#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {

Side::Side(Instance& instance, ArrayTools& tools, const ArrayUses* known)
    : code(instance), arrays(instance, tools, known), tools_(tools) {
  code.run(0);
  first_results = code.results();
  if (!known) arrays.learn();
  arrays.restore();
}

void Side::run(std::optional<std::uint32_t> seed) {
  arrays.restore();
  arrays.poison_overwritten();
  tools_.wait();
  code.run(seed);
  tools_.wait();
}

std::vector<Array> Side::outputs() {
  const std::vector<Array> results = code.results();
  if (results.size() != first_results.size())
    throw PointError(Status::wrong_result,
                     fmt::format("it returns {}, but at first it returned {}",
                                 format_plural(results.size(), "output"), first_results.size()));
  std::vector<Array> all;
  all.reserve(places.size());
  for (const OutputPlace& place : places)
    all.push_back(place.is_result ? results[place.index] : code.open(place.index));
  return all;
}

std::vector<Array> Side::take_outputs() {
  std::vector<Array> copies = outputs();
  for (Array& output : copies) output = tools_.copy_of(output);
  arrays.restore();
  return copies;
}

}  // namespace syncscope
