#include <QPlainTextEdit>
#include <QTabWidget>
#include <QTableView>
#include <QTextBlock>

#include "core/engine/source_excerpts.h"
#include "core/io/chrome_trace.h"
#include "core/io/json.h"
#include "core/timeline/timeline_writer.h"
#include "tests/ui/gestures.h"
#include "tests/ui/window_fixture.h"
#include "ui/charts/timeline_view.h"

namespace syncscope {
namespace {

Finding race_finding(const MissingEdge& edge) {
  return {
      .id = edge.id,
      .severity = edge.is_suspicion ? Severity::note : Severity::warning,
      .title = "Title of " + edge.id,
      .observation = "Seen at " + edge.later.location.text,
      .occurrence = Occurrence{
          .location = edge.later.location, .count = 1, .other_location = edge.earlier.location}};
}

/// The host reads at line 30 before the copy of line 2 has run. That line may race with another
/// file's kernel too, and the host's last access follows its last call.
RunData audit_of_races(const Scratch& scratch) {
  std::string code;
  for (int line = 1; line <= 50; ++line) code += "  code<b>(" + std::to_string(line) + ");\n";
  Timeline timeline =
      trace::packed({"audit",
                     "Made up",
                     "CUPTI",
                     {{SpanKind::call, "cudaMemcpyAsync", Duration{0}, Duration{5}},
                      {SpanKind::work, "copy", Duration{1200}, Duration{1300}, 0, 0},
                      {SpanKind::work, "scale", Duration{9000}, Duration{9100}, 1, 0}}});
  const auto lane_of = [&](const char* name) {
    return std::ranges::find(timeline.labels, name, &SpanLabel::name)->lane;
  };
  const std::size_t host = lane_of("cudaMemcpyAsync");
  const Location read = parse_location("a.cu:30");
  timeline.edges = {{"host-read-early",
                     {lane_of("copy"), Duration{1200}, Duration{1300}, parse_location("a.cu:2"),
                      "The copy writes"},
                     {host, Duration{1000}, Duration{1000}, read, "The host reads"}},
                    {"stream-race",
                     {lane_of("scale"), Duration{9000}, Duration{9100}, parse_location("b.cu:1"),
                      "Kernel scale uses"},
                     {host, Duration{9900}, Duration{9900}, read, "The host reads"},
                     true}};
  std::string reason;
  for (int i = 0; i < 12; ++i) reason += "The host reads what the copy writes. ";
  return {
      .start = {.plan = {.task = Task::audit, .audit = {.command = {"./a"}, .finds_races = true}},
                .date = "2999-01-01T00:00:00Z"},
      .timelines = {timeline},
      .findings = {race_finding(timeline.edges[0]), race_finding(timeline.edges[1])},
      .finish = {Outcome::completed},
      .audit =
          AuditReport{.ending = "exited with status 0",
                      .sources = {scratch.write("a.cu", code), scratch.write("b.cu", "scale();\n")},
                      .waits = {{.location = parse_location("a.cu:40"),
                                 .count = 1,
                                 .call = "cudaDeviceSynchronize",
                                 .verdict = WaitVerdict::needed,
                                 .reason = reason,
                                 .needed_at = parse_location("a.cu:46")}},
                      .coverage = {{"kernel launches", 3, 1, "no reason"}}}};
}

class WindowOnRaces : public Window {
 protected:
  void SetUp() override {
    start();
    window->resize(1400, 900);
    run = audit_of_races(scratch);
  }

  TimelineView& timeline() const { return part<TimelineView>("timeline"); }
  QTextBlock source_line() const { return part<QPlainTextEdit>("source").textCursor().block(); }

  QPoint pixel_of_host_access(std::size_t race) const {
    const RacingAccess& access = run.timelines[0].edges[race].later;
    const TimelineLayout layout = timeline().row_layout();
    return QPointF(layout.x_of(access.start.count()),
                   layout.row_box(layout.rows.row_of_lane(access.lane).value_or(0)).center().y())
        .toPoint();
  }

  RunData run;
};

TEST_F(WindowOnRaces, TheFormKeepsTheChoiceAndAsksForNoTimer) {
  window->turn_to(Task::audit);
  type("program", "./a");
  type("ignored", "a.cu:3");
  click("require-timers");
  click("job-races");
  EXPECT_FALSE(part("require-timers").isVisible());
  EXPECT_THAT(text_of("subtitle"), HasSubstr("races"));
  const AuditPlan wanted{.command = {"./a"}, .ignored = {"a.cu:3"}, .finds_races = true};
  EXPECT_EQ(window->page().plan().audit, wanted);

  window->close();
  start();
  window->turn_to(Task::audit);
  EXPECT_EQ(window->page().plan().audit, wanted);
  click("job-profile");
  EXPECT_FALSE(window->page().plan().audit.finds_races);
}

TEST_F(WindowOnRaces, ARunOpensOnItsFirstRaceWithBothLines) {
  open_run(run);
  EXPECT_THAT(window->runs().front(Task::audit)->card.subject, "Races in a");
  EXPECT_THAT(text_of("coverage-line"), HasSubstr("kernel launches"));
  EXPECT_EQ(text_of("headline"), "Title of host-read-early: a.cu:30 does not wait for a.cu:2.");
  EXPECT_THAT(column_of("coverage", 3), ElementsAre("no reason"));
  EXPECT_FALSE(part("cautions").isVisible());
  QStringList tabs;
  auto& details = part<QTabWidget>("details");
  for (int tab = 0; tab < details.count(); ++tab) {
    if (details.isTabVisible(tab)) tabs << details.tabText(tab);
  }
  EXPECT_EQ(tabs.join(' ').toStdString(), "Races Synchronisations Coverage Source Output");

  const Range range = timeline().range();
  EXPECT_TRUE(range.holds(1000) && range.holds(1300) && range.length() < 1000);
  EXPECT_THAT(text_of("span-readout"), StartsWith("Race: in the wrong order by 200 µs"));
  EXPECT_EQ(text_of("first-line-code"), "code<b>(2);");
  EXPECT_EQ(text_of("second-line-code"), "code<b>(30);");
  click("first-line");
  EXPECT_TRUE(part("source").isVisible());
  EXPECT_THAT(source_line().text().toStdString(), HasSubstr("(2)"));
  EXPECT_THAT(source_line().next().text().toStdString(), HasSubstr("a.cu:30 does not wait"));
  click("second-line");
  EXPECT_THAT(source_line().next().text().toStdString(), HasSubstr("earlier access is at a.cu:2."));
}

TEST_F(WindowOnRaces, TwoRacesOfOneLineAreToldApartInEveryView) {
  open_run(run);
  auto& table = part<QTableView>("races");
  table.selectRow(1);
  EXPECT_TRUE(timeline().range().holds(9900) && !timeline().range().holds(1300));
  EXPECT_EQ(text_of("first-line-code"), "scale();");
  EXPECT_TRUE(finding_line([](const Finding& one) { return one.id == "stream-race"; }).isChecked());

  finding_line([](const Finding& one) { return one.id == "host-read-early"; }).click();
  ASSERT_TRUE(eventually([&] { return part("source").isVisible(); }));
  EXPECT_EQ(table.currentIndex().row(), 0);
  EXPECT_FALSE(timeline().range().holds(9900));

  QTest::keyClick(&timeline(), Qt::Key_Home);
  hover(timeline(), pixel_of_host_access(1));
  EXPECT_THAT(text_of("span-readout"), StartsWith("Suspected race: in order this time, 800 µs"));
  QTest::mouseClick(&timeline(), Qt::LeftButton, {}, pixel_of_host_access(1));
  EXPECT_EQ(table.currentIndex().row(), 1);
  EXPECT_TRUE(timeline().range().holds(1300)) << "a click there does not zoom";
}

TEST_F(WindowOnRaces, AWaitShowsItsWholeReasonAndLeadsToItsLine) {
  open_run(run);
  auto& table = part<QTableView>("syncs");
  part<QTabWidget>("details").setCurrentWidget(table.parentWidget());
  EXPECT_TRUE(eventually([&] { return table.rowHeight(0) >= 3 * table.fontMetrics().height(); }));
  table.selectRow(0);
  EXPECT_EQ(text_of("second-line-code"), "code<b>(46);");
  EXPECT_EQ(text_of("fact-Why"), run.audit.value_or(AuditReport{}).waits[0].reason);
  QTest::keyClick(&table, Qt::Key_Return);
  EXPECT_TRUE(part("source").isVisible());
  EXPECT_THAT(source_line().text().toStdString(), HasSubstr("(40)"));
  EXPECT_THAT(source_line().next().text().toStdString(), HasSubstr("needed"));
}

TEST_F(WindowOnRaces, TheMarksFollowTheZoomAndAreExported) {
  open_run(run);
  const auto color_of = [&](std::size_t race) {
    return timeline().grab().toImage().pixelColor(pixel_of_host_access(race));
  };
  EXPECT_EQ(color_of(0), current_theme().color(Tone::bad));
  export_to(scratch / "race.svg");
  EXPECT_THAT(scratch.read("race.svg"),
              AllOf(HasSubstr("missing wait"), HasSubstr("The host reads")));

  click("clear-selection");
  EXPECT_FALSE(part("line-pair").isVisible());
  QTest::keyClick(&timeline(), Qt::Key_Home);
  EXPECT_EQ(color_of(0), current_theme().color(Tone::bad));
  EXPECT_EQ(color_of(1), current_theme().color(Tone::doubtful));
}

TEST_F(WindowOnRaces, ARaceStaysInViewInASmallWindow) {
  Timeline& lanes = run.timelines[0];
  lanes.lanes.insert(lanes.lanes.end(), 30, {.kind = LaneKind::stream, .number = 9});
  lanes.edges[0].later.lane = lanes.lanes.size() - 1;
  open_run(run);
  window->resize(1000, 600);
  QTest::qWait(50);
  EXPECT_FALSE(window->page().workspace().is_open(Side::lower));
  EXPECT_TRUE(timeline().row_layout().area.contains(pixel_of_host_access(0)));
}

TEST_F(WindowOnRaces, ADamagedEdgeIsLeftOutAndItsLinesStillShow) {
  run.timelines[0].edges[0].earlier.lane = 99;
  run.timelines[0].edges[1].later.end = Duration{1e300};
  open_run(run);
  EXPECT_THAT(timeline().rows()->races(), testing::IsEmpty());
  EXPECT_EQ(text_of("first-line-code"), "code<b>(2);");
  EXPECT_THAT(format_chrome_trace({{run}}), testing::Not(HasSubstr("a.cu:2")));
}

TEST_F(WindowOnRaces, ATraceHasAForwardArrowForEachRace) {
  std::vector<double> times;
  const Json trace = Json::parse(format_chrome_trace({{run}}));
  for (const Json& event : trace.at("traceEvents")) {
    if (event.at("name") == "missing wait") times.push_back(event.at("ts"));
  }
  EXPECT_THAT(times, ElementsAre(1000, 1200, 9000, 9900));
}

TEST_F(WindowOnRaces, ARunKeepsTheEarlierLineForOtherMachines) {
  run.excerpts = ExcerptReader(Order{.plan = run.start.plan}).excerpts_of(run);
  std::filesystem::remove(scratch / "a.cu");
  open_run(run);
  EXPECT_EQ(text_of("first-line-code"), "code<b>(2);");
  part<QTableView>("syncs").selectRow(0);
  EXPECT_EQ(text_of("first-line-code"), "code<b>(40);");
  EXPECT_EQ(text_of("second-line-code"), "code<b>(46);");
}

}  // namespace
}  // namespace syncscope
