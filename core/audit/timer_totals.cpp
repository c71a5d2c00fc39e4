#include "core/audit/timer_totals.h"

#include <algorithm>
#include <numeric>

#include "core/audit/true_time.h"
#include "core/findings/audit_kinds.h"
#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/symbols.h"
#include "core/statistics/statistics.h"

namespace syncscope::trace {
namespace {

template <class Tallies>
auto in_order_of_time(const Tallies& tallies) {
  std::vector<const typename Tallies::value_type*> entries;
  entries.reserve(tallies.size());
  for (const auto& entry : tallies) entries.push_back(&entry);
  std::ranges::stable_sort(entries, {}, [](const auto* entry) { return entry->second.first; });
  return entries;
}

Duration mean_time(const std::vector<Duration>& times) {
  return std::reduce(times.begin(), times.end()) / std::max<std::size_t>(times.size(), 1);
}

std::optional<Addition> addition_for(Fix fix, const TimerLocation& location) {
  if (fix == Fix::none || location.wait.empty()) return std::nullopt;
  if (fix == Fix::before_start) return Addition{location.key.start, location.wait};
  if (location.stop == location.key.start) return std::nullopt;
  return Addition{fix == Fix::before_stop ? location.stop : location.after_stop, location.wait};
}

Finding misprint_finding(const std::string& location, const Misprint& misprint,
                         const PrintedNumber& printed) {
  if (misprint.kind == Misprint::Kind::count)
    return make_finding(kPrintedWithWrongCount, "location"_is(location),
                        "repeats"_is(as_quantity(Quantity::plain, misprint.repeats, 12)),
                        "divisor"_is(as_quantity(Quantity::plain, misprint.divisor, 12)));
  return make_finding(kPrintedInWrongUnit, "location"_is(location),
                      "time"_is(printed.value.value_or(Duration{}) * misprint.factor),
                      "factor"_is(as_ratio(std::max(misprint.factor, 1 / misprint.factor))),
                      "direction"_is(std::string_view(misprint.factor > 1 ? "small" : "large")));
}

}  // namespace

void TimerTotals::Tally::add(const Measurement& timed) {
  first = std::min(first, timed.start);
  ++count;
  if (!timed.is_unread) reads.push_back(timed.read);
  if (const std::optional<Duration> truth = truth_of(timed)) truths.push_back(*truth);
}

std::optional<Duration> TimerTotals::Tally::median(const std::vector<Duration>& times) const {
  return 2 * times.size() >= count ? std::optional(median_of(times)) : std::nullopt;
}

std::optional<Duration> TimerTotals::Tally::read() const {
  return is_mean ? mean_time(reads) : median(reads);
}

TimerTotals::BugTally& TimerTotals::tally_of(const JudgedTimer& timer, const BugFinding* finding) {
  BugTally& tally = bugs_[{timer.location.key, finding}];
  tally.location = timer.location;
  tally.pairing = timer.pairing;
  const auto quoted = finding && finding->is_of_mean
                          ? std::ranges::find_if(timer.printed, &JudgedPrint::is_average)
                          : timer.printed.begin();
  if (quoted != timer.printed.end()) tally.printed = quoted->time.typical;
  return tally;
}

void TimerTotals::add(const ProcessTrace& process, const JudgedTimer& timer) {
  const TimerKey& key = timer.location.key;
  keys_[key.start].insert(key);
  TimerTally& all = timers_[{key, timer.judgement.verdict}];
  if (all.count == 0)
    all.shown = {.location = key.start,
                 .verdict = timer.judgement.verdict,
                 .note = timer.judgement.note,
                 .means = key.means,
                 .pairing = timer.pairing,
                 .parts = timer.parts};
  for (const Measurement& timed : timer.measurements) all.add(timed);
  for (const auto& [finding, shown] : timer.judgement.bugs) {
    BugTally& tally = tally_of(timer, finding);
    if (finding->is_of_mean) tally.is_mean = all.is_mean = true;
    tally.middle = *shown[shown.size() / 2];
    tally.work = abridged(short_name(process.names[tally.middle.*finding->work]));
    for (const Measurement* timed : shown) {
      tally.add(*timed);
      tally.parts.push_back(timed->*finding->time);
    }
  }
  for (const auto& [time, misprint, is_average] : timer.printed) {
    if (misprint.kind != Misprint::Kind::unit && misprint.kind != Misprint::Kind::count) continue;
    BugTally& tally = tally_of(timer, nullptr);
    tally.first = all.first;
    tally.count += time.count;
    tally.printed = time.typical;
    tally.misprint = misprint;
    break;
  }
}

void TimerTotals::add_printed(const OutputNumber& first, const std::string& form, PrintedTime time,
                              const TimerKey& key) {
  const std::size_t count = time.count;
  const auto [known, is_new] =
      printed_.try_emplace({key, form}, PrintedTally{first, std::move(time), key});
  if (!is_new) known->second.time.count += count;
}

/// Empty unless several start on its line.
std::string TimerTotals::name_of_timer(const TimerKey& key) const {
  const auto on_line = keys_.find(key.start);
  if (on_line == keys_.end()) return {};
  const auto differs = [&](const TimerKey& other) {
    return other.means == key.means && other.label != key.label;
  };
  const auto is_namesake = [&](const TimerKey& other) {
    return other.means == key.means && other.label == key.label && other.caller != key.caller;
  };
  const bool has_others = std::ranges::any_of(on_line->second, differs);
  const bool needs_caller =
      std::ranges::any_of(on_line->second, is_namesake) || (has_others && key.label.empty());
  return join({has_others ? key.label : "",
               needs_caller && !key.caller.empty() ? "from " + key.caller : ""},
              ", ");
}

std::vector<AuditedTimer> TimerTotals::timers() const {
  std::vector<AuditedTimer> timers;
  for (const auto* entry : in_order_of_time(timers_)) {
    const TimerTally& tally = entry->second;
    AuditedTimer& timer = timers.emplace_back(tally.shown);
    timer.count = tally.count;
    timer.read = tally.read();
    timer.truth = tally.median(tally.truths);
    timer.name = name_of_timer(entry->first.first);
  }
  return timers;
}

std::vector<Finding> TimerTotals::findings() const {
  std::vector<Finding> findings;
  for (const auto* entry : in_order_of_time(bugs_))
    findings.push_back(finding_of(entry->first.second, entry->second));
  return findings;
}

std::vector<PrintedTime> TimerTotals::printed() const {
  std::vector<PrintedTime> times;
  std::vector<const PrintedTally*> tallies;
  for (const auto& [key, tally] : printed_) tallies.push_back(&tally);
  std::ranges::stable_sort(tallies, {}, [](const PrintedTally* one) {
    return std::tuple(one->first.at, one->first.line, one->first.to);
  });
  // Each number keeps its line, to be found in the output. Past a limit only the typical ones do.
  std::ptrdiff_t room = 2 * kMi;
  for (const PrintedTally* tally : tallies) {
    PrintedTime& time = times.emplace_back(tally->time);
    time.name = name_of_timer(tally->key);
    room -= std::ssize(time.numbers) * (100 + std::ssize(time.typical.line));
    if (room < 0) time.numbers = {time.typical};
  }
  return times;
}

Finding TimerTotals::finding_of(const BugFinding* bug, const BugTally& tally) const {
  const TimerKey& key = tally.location.key;
  const std::string name = name_of_timer(key);
  const std::string title = timer_title(key.start, name);
  PrintedNumber printed = tally.printed.value_or(PrintedNumber{});
  Finding finding;
  if (bug) {
    const std::optional<Duration> read = tally.read();
    finding = make_finding(
        bug->kind, "location"_is(title), "read"_is(fact_of(read).value_or(Fact{.text = "nothing"})),
        "function"_is(tally.location.function), "work"_is(tally.work),
        "time"_is(tally.is_mean ? mean_time(tally.parts) : median_of(tally.parts)),
        "count"_is(only_if(tally.count > 1, tally.count)),
        "error"_is(only_if(tally.middle.error != 0, tally.middle.error)),
        "zero"_is(only_if(tally.middle.zeros.zero > 0, tally.middle.zeros.zero)),
        "buffers"_is(only_if(tally.middle.zeros.zero > 0, tally.middle.zeros.buffers)));
    if (!bug->has_truth) printed.truth.reset();
    finding.occurrence = {key.start, tally.count, read,
                          bug->has_truth ? tally.median(tally.truths) : std::nullopt,
                          addition_for(bug->fix, tally.location)};
  } else {
    finding = misprint_finding(title, tally.misprint, printed);
    finding.occurrence = {key.start, tally.count, printed.value, printed.truth};
  }
  finding.subject = name;
  const Facts shown =
      facts_of("printed"_is(tally.printed ? printed.quote() : ""), "truth"_is(printed.truth));
  finding.facts.insert(finding.facts.end(), shown.begin(), shown.end());
  finding.observation =
      join({tally.printed ? fill_in(kProgramPrints, shown) : "", finding.observation,
            std::string(tally.pairing == PairedBy::inference ? kPairIsInferred : "")},
           " ");
  return finding;
}

}  // namespace syncscope::trace
