#include "core/io/import/headings.h"

#include <algorithm>

#include "core/io/import/numerals.h"
#include "core/model/case.h"
#include "core/model/format.h"
#include "core/model/words.h"

namespace syncscope {
namespace {

using Words = std::initializer_list<std::string_view>;

/// Whether it has some of `wanted`, and nothing else but `allowed`.
bool is_made_of(std::string_view heading, Words wanted, Words allowed = {}) {
  return mentions(heading, wanted) &&
         std::ranges::all_of(words_of(heading), [&](const std::string& word) {
           return std::ranges::count(wanted, word) + std::ranges::count(allowed, word) > 0;
         });
}

bool names_rate(std::string_view heading) {
  const auto is_rate = [](const std::string& word) {
    return word.ends_with("bps") || word.ends_with("flops") || word.ends_with("flop") ||
           word.ends_with("hz") || word.ends_with("bw") ||
           word.find_first_of("/%") != std::string::npos;
  };
  return std::ranges::any_of(words_of(heading), is_rate) ||
         mentions(heading, {"bandwidth", "throughput", "rate", "fps", "tops", "gbs", "mbs", "s",
                            "sec", "second", "ms", "us", "ns"});
}

/// Of a heading with no unit of time.
Meaning meaning_in_words(std::string_view heading) {
  const bool is_letter = heading.size() == 1 && heading != "i" && heading[0] > '9';
  if (is_made_of(heading, {"size", "n", "elements", "elems", "bytes", "length", "numel"},
                 {"num", "number", "of", "in", "array", "vector", "matrix", "problem", "input",
                  "data", "b", "kb", "kib", "mb", "mib", "gb", "gib"}))
    return Meaning::size;
  if (is_letter) return Meaning::extent;
  if (names_tuning(heading) && !mentions(heading, {"time"})) return Meaning::tuning;
  if (mentions(heading, {"date", "timestamp", "datetime", "start", "end", "when"}))
    return Meaning::moment;
  if (mentions(heading, {"speedup",  "speed",  "error",       "err",         "diff",
                         "checksum", "result", "efficiency",  "utilization", "occupancy",
                         "cycles",   "temp",   "temperature", "power",       "watts",
                         "noise",    "cv",     "variance",    "var",         "loss"}))
    return Meaning::result;
  if (names_rate(heading)) return Meaning::rate;
  if (is_made_of(heading,
                 {"run", "rep", "repeat", "repetition", "trial", "iter", "iteration", "sample",
                  "round", "attempt", "seed", "measurement"},
                 {"id", "no", "nr", "number", "index", "idx"}))
    return Meaning::repeat;
  if (mentions(heading, {"calls", "ncalls", "count", "iterations", "iters", "niter", "instances",
                         "launches", "samples", "reps", "repeats", "repetitions", "runs", "trials",
                         "loops", "steps", "warmup"}))
    return Meaning::calls;
  if (heading == "#" ||
      is_made_of(heading, {"index", "idx", "id", "no", "nr", "row", "i", "unnamed"}, {"0"}))
    return Meaning::index;
  if (mentions(heading, {"unit", "units"})) return Meaning::unit;
  if (mentions(heading, {"timer", "method"})) return Meaning::timer;
  if (mentions(heading, {"time", "runtime", "duration", "elapsed", "latency", "median", "mean",
                         "avg", "average"}))
    return Meaning::time;
  if (mentions(heading, {"size", "n", "elements", "bytes", "length", "len", "dim", "rows", "cols",
                         "side", "width", "matrix", "kb", "kib", "mb", "mib", "gb", "gib"}))
    return Meaning::extent;
  if (mentions(heading, {"kernel", "name", "workload", "op", "operation", "function", "benchmark"}))
    return Meaning::name;
  return mentions(heading, {"note", "notes", "comment", "comments", "remark", "remarks", "status"})
             ? Meaning::note
             : Meaning::unknown;
}

}  // namespace

Meaning meaning_of(std::string_view heading) {
  const Meaning plain = time_unit_in(heading) ? Meaning::time : meaning_in_words(heading);
  if (plain != Meaning::time && plain != Meaning::unknown) return plain;
  if (mentions(heading, {"std", "stddev", "stdev", "sd", "deviation", "sigma"}))
    return Meaning::spread;
  if (mentions(heading, {"error", "err", "ci", "iqr", "sem", "variance"})) return Meaning::result;
  if (mentions(heading, {"timestamp", "start", "end"}) && subject_in(heading).size() == 1)
    return Meaning::moment;
  return mentions(heading, {"min", "max", "minimum", "maximum"}) ? Meaning::extreme : plain;
}

std::vector<std::string> subject_in(std::string_view heading) {
  std::vector<std::string> words = words_of(without_unit(std::string(heading)));
  std::erase_if(words, [](const std::string& word) {
    return time_unit_of(word) ||
           mentions(word, {"time", "runtime", "duration",  "elapsed", "latency", "median",
                           "med",  "p50",     "mean",      "avg",     "average", "min",
                           "max",  "minimum", "maximum",   "std",     "stddev",  "stdev",
                           "dev",  "sd",      "deviation", "sigma"});
  });
  return words;
}

std::string without_unit(const std::string& heading) {
  std::size_t last = heading.find_last_of(" _([");
  if (last == std::string::npos && heading.size() > 2 && time_unit_in(heading) &&
      !time_unit_of(heading) && heading.find('/') == std::string::npos)
    last = heading.find_last_of("MUNS");
  const bool ends_in_unit = last != std::string::npos && time_unit_in(heading.substr(last));
  return std::string(trimmed(heading.substr(0, ends_in_unit ? last : std::string::npos)));
}

std::string axis_name_for(const std::string& heading) {
  if (is_made_of(
          heading,
          {"block", "blocksize", "blockdim", "threads", "threadsperblock", "threads/block", "tpb"},
          {"size", "per", "num", "dim"}))
    return kBlockAxis;
  std::vector<std::string> words;
  for (const std::string_view word : words_in(heading)) words.emplace_back(word);
  return join(words, "_");
}

}  // namespace syncscope
