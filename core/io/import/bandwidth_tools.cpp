#include <fmt/format.h>

#include <algorithm>

#include "core/io/import/imported_run.h"
#include "core/io/import/json_fields.h"
#include "core/io/import/readers.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

/// A copy whose time follows from its size and its rate. `counted` bytes go at that rate.
void add_copy(ImportedRun& run, Point point, double counted, double bytes_per_second) {
  run.describe({.name = point.workload,
                .family = kBandwidthFamily,
                .size_unit = "bytes",
                .size_quantity = Quantity::bytes});
  if (bytes_per_second < 1) {
    point.status = Status::unsupported;
    point.note = "its rate is too small for the digits printed, so no time follows from it";
  } else {
    point.summary = Summary{.median = std::chrono::duration<double>(counted / bytes_per_second)};
  }
  run.add_point(std::move(point));
}

std::string our_name_for(const std::string& testcase) {
  static const std::map<std::string, std::string> names{{"host_to_device_memcpy_ce", "h2d-pinned"},
                                                        {"device_to_host_memcpy_ce", "d2h-pinned"},
                                                        {"host_to_device_memcpy_sm", "h2d-kernel"},
                                                        {"device_to_host_memcpy_sm", "d2h-kernel"},
                                                        {"device_local_copy", "d2d"},
                                                        {"host_device_latency_sm", "host-latency"}};
  return names.contains(testcase) ? names.at(testcase) : testcase;
}

void add_nvbandwidth_cell(ImportedRun& run, const Json& testcase, Coordinates place, double value) {
  // Its file does not say, so these are its defaults.
  constexpr Size kBuffer = 512 * kMi;
  constexpr Size kLatencyBuffer = 2 * kMi;
  place[kSizeAxis] = kBuffer;
  Point point{{our_name_for(text_in(member(testcase, "name"))), std::move(place)}, "nvbandwidth"};
  if (text_in(member(testcase, "bandwidth_description")).ends_with("(ns)")) {
    point.at[kSizeAxis] = kLatencyBuffer;
    point.note = "one read; the size is nvbandwidth's default";
    return add_copy(run, point, value, 1e9);
  }
  const bool is_local = point.workload == "d2d";
  point.work.bytes = is_local ? 2.0 * kBuffer : kBuffer;
  point.note = join({"the time follows from the rate, at nvbandwidth's default size",
                     is_local ? fmt::format("it counts the bytes once, as {} GB/s", value) : ""},
                    "; ");
  add_copy(run, point, kBuffer, value * 1e9);
}

/// "12.0 GB/s" from "Bandwidth = 12.0 GB/s, Time = …".
Numeral value_after(std::string_view line, std::string_view key) {
  const std::size_t at = lower_case(line).find(key);
  if (at == std::string::npos || line.find('=', at) == std::string_view::npos) return {};
  line.remove_prefix(line.find('=', at) + 1);
  line =
      line.substr(0, std::min({line.find(", "), line.find(';'), line.find('\t'), line.find('"')}));
  return numeral_of(trimmed(line)).value_or(Numeral{});
}

void add_bandwidth_test_line(ImportedRun& run, const Row& row, std::string_view line) {
  const std::vector<std::string> words = words_of(line.substr(0, line.find_first_of(",;\t")));
  const Numeral rate = value_after(line, "bandwidth ");
  const auto count = rate.value(rate.implied_mark().value_or(DecimalMark::point));
  const auto size = value_after(line, "size ").value(DecimalMark::point);
  const std::string unit = lower_case(rate.unit);
  if (words.size() < 2 || !count || !size || *size < 1 || *size > 1e15 ||
      (unit != "gb/s" && unit != "mb/s")) {
    row.reject(
        "expected a line such as \"bandwidthTest-H2D-Pinned, Bandwidth = 12.0 GB/s, Time = 0.00267 "
        "s, Size = 32000000 bytes\"");
  }
  std::vector<std::string> kind(words.begin() + 1, words.end());
  std::ranges::replace(kind, "paged", "pageable");
  Point point{{join(kind, "-"), at_size(static_cast<Size>(*size))},
              "bandwidthtest",
              Status::ok,
              "the time follows from the size and the rate"};
  point.work.bytes = point.workload == "d2d" ? 2 * *size : *size;
  add_copy(run, point, point.work.bytes, *count * (unit == "gb/s" ? 1e9 : 1e6));
}

}  // namespace

std::optional<Recording> read_nvbandwidth(const Json& json, const ImportOptions& options) {
  const Json& report = member(json, "nvbandwidth");
  if (!report.is_object()) return std::nullopt;
  std::vector<std::string> cards;
  for (const Json& entry : member(report, "GPU Device list")) {
    // "0: NVIDIA H100 (00000000:00:06)"
    const std::string text = text_in(entry);
    const std::string name =
        text.substr(0, text.find(" (")).substr(std::min(text.find(' ') + 1, text.find(" (")));
    if (std::ranges::count(cards, name) == 0) cards.push_back(name);
  }
  ImportedRun run("nvbandwidth", join(cards, ", "), options.catalogue);
  run.start().device.is_gpu = true;
  for (const Json& testcase : member(report, "testcases")) {
    const Json& matrix = member(testcase, "bandwidth_matrix");
    double row = 0;
    for (const Json& cells : matrix) {
      double column = 0;
      for (const Json& cell : cells) {
        Coordinates place;
        if (cells.size() > 1) place["gpu"] = column++;
        if (matrix.size() > 1) place["row"] = row;
        if (const auto value = amount_in(cell)) add_nvbandwidth_cell(run, testcase, place, *value);
      }
      ++row;
    }
  }
  return Recording{{run.finish()}};
}

std::optional<Recording> read_bandwidth_test(std::string_view text, const ImportOptions& options) {
  constexpr std::string_view kLead = "bandwidthtest-";
  const std::string start = lower_case(text.substr(0, 64 * kKi));
  if (start.find(kLead) == std::string::npos || start.find("bandwidth =") == std::string::npos)
    return std::nullopt;
  ImportedRun run("bandwidthTest", "", options.catalogue);
  run.start().device.is_gpu = true;
  Row row;
  for (const std::string_view whole :
       split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
    ++row.line;
    const std::string_view line = trimmed(whole);
    const std::string lower = lower_case(line);
    if (lower.starts_with("device ") && lower.find(": ") < 12)
      run.start().device.name = trimmed(line.substr(line.find(':') + 1));
    if (lower.find(kLead) < 2) add_bandwidth_test_line(run, row, line);
  }
  return Recording{{run.finish()}};
}

}  // namespace syncscope
