#include "core/audit/timer_intent.h"

#include <algorithm>

#include "core/model/names.h"
#include "core/model/words.h"
#include "core/trace/libraries.h"

namespace syncscope::trace {
namespace {

std::string with_per_spelt_out(std::string_view printed) {
  return replaced_everywhere(lower_case(printed), "/", " per ");
}

}  // namespace

Intent intent_of(std::string_view printed, std::string_view names) {
  // A time "per launch" is a kernel's.
  const std::string label = replaced_everywhere(with_per_spelt_out(printed), "per launch", "");
  const std::string all = label + ' ' + lower_case(names);
  const bool launch = has_piece(label, {"launch:", "launch time", "launch cost", "launch only",
                                        "launch latency", "dispatch time", "enqueue"}) ||
                      has_piece(all, {"overhead"});
  return {.start_up = has_piece(label, {"warmup", "warm-up", "warm up", "warm_up", "warming",
                                        "start-up", "initiali"}) ||
                      mentions(label, {"compile", "compiling", "compilation", "jit", "init",
                                       "setup", "startup", "load", "loading", "loaded", "tuning",
                                       "autotuning", "tracing", "capture", "capturing"}),
          .first_call = has_piece(label, {"first", "1st", "cold", "compil"}),
          .allocation = has_piece(all, {"alloc"}),
          .launch = launch,
          .latency = launch ||
                     has_piece(all, {"latency", "round trip", "round-trip", "empty", "noop", "null",
                                     "dummy"}) ||
                     mentions(all, {"nop", "nothing", "roundtrip"}),
          .profiler = has_piece(label, {"profil"})};
}

DividedBy divided_by(std::string_view printed) {
  const std::vector<std::string> words = words_of(with_per_spelt_out(printed));
  const auto per = std::ranges::find(words, "per");
  if (per == words.end() || per + 1 == words.end()) {
    if (mentions(printed, {"image", "sample", "token", "element", "item"})) return DividedBy::items;
    return mentions(printed, {"avg", "average", "mean", "each"}) ? DividedBy::iterations
                                                                 : DividedBy::unknown;
  }
  if (mentions(per[1], {"launch", "kernel"})) return DividedBy::launches;
  return mentions(per[1], {"it", "iter", "iteration", "step", "call", "run", "loop", "rep",
                           "repeat", "batch", "turn"})
             ? DividedBy::iterations
             : DividedBy::items;
}

}  // namespace syncscope::trace
