#include "core/io/chrome_trace.h"

#include <map>

#include "core/io/json.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

TEST(ChromeTrace, SlicesOfATrackNestOrFollowOneAnother) {
  const auto span = [](SpanKind kind, const char* name, double start, double end, int cause = -1) {
    return Span{kind, name, Duration{start}, Duration{end}, 0, cause};
  };
  using enum SpanKind;
  RunData run;
  run.timelines.push_back({.spans = {span(call, "launch", 0, 1), span(work, "dependent", 8, 20, 0),
                                     span(work, "first", 2, 10), span(work, "next", 10, 12),
                                     span(work, "last", 30, 31), span(timer, "inner", 0, 5),
                                     span(timer, "outer", 0, 10), span(timer, "across", 9, 11)}});
  std::map<int, std::string> tracks;
  std::map<std::string, std::string> placed;
  const Json trace = parse_json(format_chrome_trace({{run}}));
  for (const Json& event : trace.at("traceEvents")) {
    const int track = event.at("tid");
    if (event.at("name") == "thread_name") tracks[track] = event.at("args").at("name");
    if (event.at("ph") == "X") placed[event.at("name")] = tracks.at(track);
    if (event.at("ph") == "f") placed["arrow"] = tracks.at(track);
  }
  EXPECT_EQ(placed, (decltype(placed){{"launch", "Host"},
                                      {"first", "Stream 1"},
                                      {"dependent", "Stream 1, overlapping"},
                                      {"arrow", "Stream 1, overlapping"},
                                      {"next", "Stream 1"},
                                      {"last", "Stream 1"},
                                      {"outer", "Timers"},
                                      {"inner", "Timers"},
                                      {"across", "Timers, overlapping"}}));
}

}  // namespace
}  // namespace syncscope
