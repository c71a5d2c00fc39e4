#include "tests/support/parsers.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "core/analysis/comparison.h"
#include "core/audit/audit_analysis.h"
#include "core/engine/launcher.h"
#include "core/io/csv.h"
#include "core/io/document.h"
#include "core/io/html_report.h"
#include "core/io/markdown_report.h"
#include "core/io/plan_file.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/model/expression.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/profile/profile_analysis.h"
#include "core/races/race_analysis.h"
#include "core/report/run_charts.h"
#include "core/trace/packed_records.h"
#include "core/trace/trace_reader.h"
#include "tests/support/runs.h"
#include "tests/support/tool_files.h"

namespace syncscope {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

/// What we wrote, we must read: a refusal here is no longer the user's fault.
template <class Read>
auto read_back(Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw std::logic_error(std::string("our own output was refused: ") + error.what());
  }
}

void check_sizes(std::string_view text) {
  const std::vector<Size> sizes = parse_sizes(text);
  promise(!sizes.empty() && sizes.size() <= kMostSizes && sizes.back() <= kLargestSize,
          "sizes keep to their limits");
  promise(std::ranges::adjacent_find(sizes, std::greater_equal{}) == sizes.end(), "sizes rise");
  promise(read_back([&] { return parse_size(std::to_string(sizes.back())); }) == sizes.back(),
          "a size reads back");
}

void check_words(std::string_view text) {
  const std::vector<std::string> words = split_words(text, "words");
  promise(read_back([&] { return split_words(join_words(words), "words"); }) == words,
          "words read back");
}

void check_views(const Recording& recording) {
  const std::string saved = format_recording(recording);
  promise(format_recording(read_back([&] { return parse_recording(saved); })) == saved,
          "a recording reads back");
  format_csv(recording);
  format_samples_csv(recording);
  format_text_report(recording);
  format_markdown(recording);
  format_html_report(recording, "");
  compare(recording.runs, recording.runs);
  for (const Run& run : recording.runs) {
    const Ranking ranking = rank(run);
    for (const Metric metric : {Metric::time, Metric::bandwidth, Metric::error, Metric::speedup}) {
      for (const Grouping group : {Grouping::kernels, Grouping::timers})
        run_charts(run, curve_sets(run), ranking, {group, metric});
    }
  }
}

void check_document(std::string_view text) {
  const Document document = parse_document(text, "t", {.unit = TimeUnit::us});
  if (const auto* const recording = std::get_if<Recording>(&document))
    return check_views(*recording);
  const std::string saved = format_plan(std::get<Plan>(document));
  promise(format_plan(read_back([&] { return parse_plan(saved); })) == saved, "a plan reads back");
  const Space space(std::get<Plan>(document));
  if (!space.groups().empty())
    promise(!space.combinations({space.groups()[0].names[0]}).empty(), "axes have a combination");
}

void check_order(std::string_view text) { parse_order_line(text); }

void check_expression(std::string_view text) {
  const Expression expression(text, "grid", {{"n", {1}}, {"T", {"half"}}});
  promise(std::isfinite(expression.value({{"n", 1000}, {"T", "half"}})), "a value is finite");
  const double whole = expression.whole({{"n", 1000}, {"T", "half"}}, 0, 1e9);
  promise(whole >= 0 && whole <= 1e9 && whole == std::floor(whole),
          "a whole number keeps to its bounds");
}

void check_trace(std::string_view bytes) {
  trace::audit_trace({{trace::parse_trace(bytes)}});
  races::audit_races({{trace::parse_trace(bytes)}});
  trace::profile_trace({{trace::parse_trace(bytes, 1)}});
}

/// Two clock reads around a launch whose kernel outlasts them, as the audit's library writes it.
std::string short_trace() {
  using namespace wire;
  std::string bytes(sizeof(ChunkHead), '\0');
  const auto add = [&](const auto& record) {
    bytes.append(reinterpret_cast<const char*>(&record), sizeof(record));
  };
  add(Head{Type::name, 0, sizeof(Head) + 8, 1});
  bytes.append("/x/prog", 8);
  for (const std::uint32_t site : {1U, 2U}) {
    add(Head{Type::site, 0, sizeof(Head) + sizeof(Frame), site});
    add(Frame{.offset = site, .file = 1});
  }
  add(Read{{Type::read, 1, sizeof(Read), 1}, 1000, 1000});
  Packer packer;
  const auto pack = [&](const auto& record) {
    std::array<char, kLargestPacked> packed{};
    bytes.append(packed.data(), packer.pack(record, packed.data()));
  };
  pack(Call{CallKind::launch, 1, 2000, 5000, 7});
  for (std::uint32_t stream = 1; stream <= 2; ++stream) {
    add(Operation{{Type::operation, 0, sizeof(Operation) + sizeof(Access), 1},
                  {.sequence = stream, .stream = stream, .correlation = 7, .kind = OpKind::copy}});
    add(Access{.begin = 64, .end = 128, .use = Use::write});
  }
  add(Read{{Type::read, 1, sizeof(Read), 2}, 6000, 6000});
  add(Config{{Type::config, 0, sizeof(Config), 3}, 1});
  pack(wire::Work{3, 5500, 900'000, 7});
  const ChunkHead head{
      .size = kChunkAlignment, .used = static_cast<std::uint32_t>(bytes.size()), .thread = 1};
  std::memcpy(bytes.data(), &head, sizeof(head));
  return bytes;
}

RunData short_run() {
  RunData run = overlay_run();
  run.points.resize(6);
  run.timelines = {
      {"t",
       "T",
       "events",
       {{SpanKind::call, "a", {}, Duration{1}}, {SpanKind::work, "b", {}, Duration{2}, 0, 0}}}};
  return run;
}

std::string stream_of(const RunData& run) {
  std::string lines = format_record_line(run.start) + '\n';
  for (const Point& point : run.points) lines += format_record_line(point) + '\n';
  return lines;
}

}  // namespace

const std::vector<Parser>& parsers() {
  const std::string plan =
      R"({"workloads": ["copy", {"name": "spin", "sizes": [1, "2K"]}], "timers": "naive,events",
      "samples": 5, "precision": 0.5, "kernels": [{"file": "a.cu", "grid": "n/2", "arguments": {"x": "n"}}]})";
  static const std::vector<Parser> all{
      {"sizes", check_sizes, {"2:1M:x2", "100:1000:+100, 64KiB,1e6,2^20,1.5MB"}},
      {"expressions",
       check_expression,
       {"ceil(n / sizeof(T)) * 2 + 1", "min(64K, -(n % 7)^2 + 1e3) / sqrt(n)",
        "T == 'half' && !(n < 4) or {n} >= 2"}},
      {"traces", check_trace, {short_trace()}},
      {"words", check_words, {R"(ssh -o "A b" 'c\d' e\ f)"}},
      {"tables",
       check_document,
       {"Title\nsize;time (ms);block\n1.024;2,5;64\n2K;3,5 us;128\n",
        "n  time\n1 2.5\n2 3e2\n4 1\n", "    ms\nn\n1  0.5\n2  nan\n",
        "N = 8\ncpu: 2 ms, gpu: 1 ms (2x)\n", format_csv(Recording{{short_run()}}),
        format_samples_csv(Recording{{short_run()}})}},
      {"tools",
       check_document,
       {std::string(kNvbenchJson), std::string(kNvbenchCsv), std::string(kGoogleBenchmarkJson),
        std::string(kNvbandwidthJson), std::string(kBandwidthTestLines)}},
      {"plans",
       check_document,
       {plan,
        R"({"workloads": "copy", "axes": {"M,N": "2x3,4x1", "T": ["a", 0.5], "K": "1:8:x2"}, "where": "T != a || K < M"})"}},
      {"recordings",
       check_document,
       {format_recording({{short_run()}}), format_recording({{tuning_run()}})}},
      {"records", check_document, {stream_of(short_run())}},
      {"orders", check_order, {format_order_line({parse_plan(plan), {{"/a.cu", "text"}}})}},
  };
  return all;
}

}  // namespace syncscope
