#pragma once

#include <optional>
#include <string>

#include "core/device/catalogue.h"
#include "core/model/errors.h"
#include "core/model/names.h"

namespace syncscope {

enum class TimeUnit { ns, us, ms, s };
template <>
inline constexpr std::array<std::string_view, 4> kNames<TimeUnit>{"ns", "us", "ms", "s"};

enum class DecimalMark { point, comma };
template <>
inline constexpr std::array<std::string_view, 2> kNames<DecimalMark>{"point", "comma"};

/// What a reader is told beside the text.
struct ImportOptions {
  std::optional<TimeUnit> unit;  ///< Of the times that do not state their own.
  std::optional<DecimalMark> decimal;
  const Catalogue* catalogue = nullptr;  ///< Gives our own workloads their titles and units.
};

/// The text can be read in more than one way, and only the user knows which is meant.
class Ambiguity : public InputError {
 public:
  enum class Topic { unit, decimal };

  Ambiguity(Topic topic, const std::string& question)
      : InputError(question + (topic == Topic::unit
                                   ? " Say so with --unit ns, us, ms or s."
                                   : " Say so with --decimal point or --decimal comma.")),
        topic_(topic),
        question_(question) {}

  Topic topic() const { return topic_; }
  const std::string& question() const { return question_; }

 private:
  Topic topic_;
  std::string question_;
};

}  // namespace syncscope
