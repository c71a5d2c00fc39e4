#pragma once

#include "core/analysis/call_time.h"
#include "core/device/interpreter.h"
#include "tests/support/fake_backend.h"
#include "tests/support/matchers.h"
#include "tests/support/runs.h"

namespace syncscope {

/// Factory functions whose callables put work on the fake GPU.
struct FakePython : Interpreter {
  struct Made : Callable {
    Made(std::function<void()> body, Placement where, int& count)
        : work(std::move(body)), place(where), live(count) {
      ++live;
    }
    ~Made() override { --live; }
    void call() override { work(); }
    void settle() override {}
    Placement placement() override { return place; }
    void run(std::optional<std::uint32_t> /*seed*/) override { work(); }
    std::size_t count_arrays() override { return 0; }
    Array open(std::size_t /*index*/) override { return {}; }
    std::function<void()> work;
    Placement place;
    int& live;
  };

  std::vector<KernelParameter> parameters_of(const Factory& /*factory*/) override {
    on_import();
    return {};
  }
  std::unique_ptr<Callable> make(const Factory& factory, const MakeRequest& /*request*/) override {
    on_make();
    most_live = std::max(most_live, live + 1);
    return std::make_unique<Made>(bodies.at(factory.name), placement, live);
  }

  std::map<std::string, std::function<void()>> bodies;
  std::function<void()> on_import = [] {};
  std::function<void()> on_make = [] {};
  Placement placement{.stream = 5};
  int live = 0;
  int most_live = 0;
};

class Callables : public testing::Test {
 protected:
  static constexpr std::uintptr_t kCallers = 5;
  static constexpr std::uintptr_t kSide = 6;

  void SetUp() override { gpu.script.interpreter = &python; }

  void add(const std::string& name, std::function<void()> body) {
    python.bodies[name] = std::move(body);
    plan.kernels.push_back({.source = {kCallersFile}, .name = name, .is_call = true});
  }
  CallTime time(std::function<void()> body) {
    add("f", std::move(body));
    run = run_to_end(gpu, plan);
    EXPECT_EQ(run.finish.error, "");
    EXPECT_EQ(python.live, 0);
    const std::vector<CallTime> times = call_times(run, "f");
    return times.empty() ? CallTime{} : times.front();
  }
  static double median(const Point* point) {
    return point->summary.value_or(Summary{}).median.count();
  }
  std::vector<std::string> unusual_findings() const {
    std::vector<std::string> ids = ids_of(run.findings);
    for (const char* usual : {"naive-timer", "call-launches"}) std::erase(ids, usual);
    return ids;
  }
  void launch(std::uintptr_t stream, double length) { gpu.launch_on(stream, Duration{length}); }

  FakePython python;
  FakeBackend gpu;
  Plan plan{.timers = {"naive", "calibrated"}, .sampling = {.count = 20}};
  RunData run;
};

}  // namespace syncscope
