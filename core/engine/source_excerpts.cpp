#include "core/engine/source_excerpts.h"

#include <algorithm>
#include <array>
#include <set>
#include <system_error>

#include "core/model/errors.h"
#include "core/os/files.h"
#include "core/report/quoted_lines.h"

namespace syncscope {
namespace {

constexpr int kLinesAroundQuote = 2;
constexpr std::size_t kMostQuotes = 40;

bool has_source_ending(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 12> kEndings{".cu", ".cuh", ".c",   ".cc",  ".cpp", ".cxx",
                                                      ".h",  ".hh",  ".hpp", ".inl", ".inc", ".py"};
  return std::ranges::count(kEndings, path.extension().native()) > 0;
}

/// What an audit of races shows beside its findings' own lines.
std::vector<SourceMark> lines_of_races(const Run& run) {
  std::vector<SourceMark> lines;
  const auto add = [&](const Location& location) {
    const std::optional<SourceMark> line = source_of_location(run, location);
    if (line && lines.size() < kMostQuotes && std::ranges::count(lines, *line) == 0)
      lines.push_back(*line);
  };
  for (const Finding& finding : run.findings)
    add(finding.occurrence.value_or(Occurrence{}).other_location);
  for (const SyncCost& wait : run.audit ? run.audit->waits : std::vector<SyncCost>()) {
    if (wait.verdict) add(wait.location);
    add(wait.needed_at);
  }
  return lines;
}

/// Lines that follow each other make one excerpt.
void add_excerpts(std::vector<SourceExcerpt>& excerpts, const std::string& path,
                  std::string_view text, const std::set<int>& wanted) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  const std::vector<std::string_view> lines = split(text, '\n');
  for (const int number : wanted) {
    if (text.empty() || number < 1 || number > std::ssize(lines)) continue;
    if (number == 1 || !wanted.contains(number - 1)) excerpts.push_back({path, number});
    excerpts.back().lines.push_back(as_excerpted(lines[static_cast<std::size_t>(number - 1)]));
  }
}

}  // namespace

ExcerptReader::ExcerptReader(const Order& order) {
  if (!order.plan.explains || order.resume) return;
  compiled_ = order.files;
  for (const KernelChoice& kernel : order.plan.kernels) {
    if (!order.files.empty() || is_capture_file(kernel.source.file)) continue;
    try {
      compiled_.merge(gather_sources(kernel.source));
    } catch (const InputError&) {
      continue;  // The run says what is wrong with it.
    }
  }
}

std::string ExcerptReader::text_of(const std::string& path, const Run& run) const try {
  std::error_code unreadable;
  const auto compiled =
      compiled_.find(std::filesystem::absolute(path, unreadable).lexically_normal());
  if (compiled != compiled_.end()) return compiled->second;
  if (!run.job().runs_program || !has_source_ending(path) ||
      !std::filesystem::is_regular_file(path, unreadable) ||
      std::filesystem::last_write_time(path, unreadable) > began_)
    return {};
  return read_text_file(path, Bytes{4 * kMi});
} catch (const InputError&) {
  return {};
}

std::vector<SourceExcerpt> ExcerptReader::excerpts_of(const Run& run) const {
  std::map<std::string, std::set<int>> wanted;
  std::vector<SourceMark> quotes = quoted_lines(run);
  quotes.resize(std::min(quotes.size(), kMostQuotes));
  std::ranges::copy(lines_of_races(run), std::back_inserter(quotes));
  for (const SourceMark& quote : quotes) {
    for (int offset = -kLinesAroundQuote; offset <= kLinesAroundQuote; ++offset)
      wanted[quote.file].insert(quote.line + offset);
  }
  std::vector<SourceExcerpt> excerpts;
  for (const auto& [path, lines] : wanted) add_excerpts(excerpts, path, text_of(path, run), lines);
  return excerpts;
}

}  // namespace syncscope
