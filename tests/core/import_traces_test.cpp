// Other profilers' traces, with made-up times, as profiles.

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include "core/io/document.h"
#include "core/io/import/imported_trace.h"
#include "core/io/recording_file.h"
#include "core/report/report.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

syncscope::Run imported_trace(const std::string& bytes) {
  return std::get<Recording>(parse_document(bytes, "trace")).runs.at(0);
}

/// Each step of 10 ms waits 6 ms for its loader, and runs a product forwards and backwards.
std::string torch_trace(bool has_stacks = true) {
  std::string events;
  for (int step = 0; step < 5; ++step) {
    const auto add = [&](const char* category, const std::string& name, int thread, int from,
                         int length, const std::string& details = "") {
      if (!has_stacks && category == std::string_view("python_function")) return;
      events += fmt::format(
          R"({{"ph":"X","cat":"{}","name":"{}","pid":1,"tid":{},"ts":{},"dur":{},"args":{{{}}}}},)",
          category, name, thread, 1'700'000'000'000'000 + step * 10'000L + from, length, details);
    };
    const auto launch = [&](int thread, int at, int id) {
      const std::string correlation = fmt::format(R"("correlation":{})", 10 * step + id);
      add("cuda_runtime", "cudaLaunchKernel", thread, at, 5, correlation);
      add("kernel", "gemm", 7, at + 10, 1500,
          correlation +
              R"(,"stream":7,"grid":[132,1,1],"block":[384,1,1],"registers per thread":168)");
    };
    const std::string node = fmt::format(R"("Sequence number":{})", step);
    add("user_annotation", fmt::format("ProfilerStep#{}", step), 1, 0, 9999);
    add("user_annotation", "enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", 1, 1,
        6000);
    add("python_function", "torch/utils/data/dataloader.py(700): __next__", 1, 0, 6002);
    add("python_function", "nn.Module: Net_0", 1, 6005, 100);
    add("python_function", "net.py(12): forward", 1, 6006, 90);
    add("python_function", "nn.Module: Linear_3", 1, 6007, 80);
    add("python_function", "torch/nn/modules/linear.py(130): forward", 1, 6008, 70);
    add("cpu_op", "aten::mm", 1, 6010, 30, node + R"(,"Input Dims":[[64,8],[8,16.0]])");
    launch(1, 6020, 1);
    add("cpu_op", "autograd::engine::evaluate_function: MmBackward0", 2, 7500, 100, node);
    add("cpu_op", "aten::mm", 2, 7510, 50);
    launch(2, 7530, 2);
    add("cpu_op", "aten::item", 1, 7600, 2380);
    add("cuda_runtime", "cudaStreamSynchronize", 1, 7610, 2360,
        fmt::format(R"("correlation":{})", 10 * step + 3));
  }
  events.pop_back();
  return R"({"traceEvents":[)" + events + "]}";
}

TEST(TraceImport, PyTorchsHasItsStepsItsTreeAndItsIdleCauses) {
  const syncscope::Run run = imported_trace(torch_trace());
  const AuditReport report = run.audit.value_or(AuditReport{});
  const ProgramProfile& profile = report.profiles.at(0);
  EXPECT_EQ(profile.loops.at(0).median, Duration{10'000});
  EXPECT_EQ(profile.loops[0].idle.at(0).activity, HostActivity::loader);
  EXPECT_EQ(run.findings.at(0).id, "slow-loader");
  EXPECT_EQ(imported_trace(torch_trace(false)).findings.at(0).id, "slow-loader");
  EXPECT_THAT(profile.paths,
              AllOf(Each(AllOf(Field(&CallPath::module, "Linear_3"),
                               Field(&CallPath::inner_operator, "aten::mm"),
                               Field(&CallPath::callers, ElementsAre("forward, net.py:12")))),
                    Contains(Field(&CallPath::shapes, "64x8, 8x16")),
                    Contains(Field(&CallPath::outer_operator, "MmBackward0"))));
  EXPECT_EQ(report.kernels.at(0).registers, 168U);
  EXPECT_EQ(report.waits.at(0).location.text, "aten::item");
  EXPECT_EQ(run.points.at(0).timer, "trace");
  EXPECT_THAT(report_of(run).headline,
              StartsWith("A step takes 10 ms, and the GPU is idle for 70% of it."));
  EXPECT_EQ(parse_recording(format_recording({{run}})).runs.at(0).task(), Task::profile);
}

std::string database_of(const std::string& statements) {
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  EXPECT_EQ(sqlite3_exec(database, statements.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
      << sqlite3_errmsg(database);
  sqlite3_int64 size = 0;
  unsigned char* const data = sqlite3_serialize(database, "main", &size, 0);
  std::string bytes(data, data + size);
  sqlite3_free(data);
  sqlite3_close(database);
  return bytes;
}

/// Two processes, whose steps of 3 ms have a kernel of 2 ms.
std::string nsight_export() {
  std::string statements =
      "CREATE TABLE StringIds(id, value);"
      "INSERT INTO StringIds VALUES (1, 'cudaLaunchKernel_v7000'), (2, "
      "'cudaDeviceSynchronize_v3020'), (3, 'relax(float *)');"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME(start, end, globalTid, correlationId, nameId);"
      "CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL(start, end, globalPid, correlationId, "
      "demangledName);"
      "CREATE TABLE NVTX_EVENTS(start, end, globalTid, eventType, text);";
  for (int i = 0; i < 20; ++i) {
    statements += fmt::format(
        "INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES ({0}, {0} + 5000, {1} + 1, {2}, 1), ({0} + "
        "6000, {0} + 2015000, {1} + 1, {2} + 1, 2);"
        "INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES ({0} + 10000, {0} + 2010000, {1}, {2}, 3);"
        "INSERT INTO NVTX_EVENTS VALUES ({0} - 10, {0} + 5500, {1} + 1, 59, 'aten::mul, seq = 1, "
        "op_id = {2}, sizes = [[4, 5], []]');",
        i / 2 * 3'000'000, (i % 2 + 1) << 24, i / 2 * 2);
  }
  return database_of(statements);
}

TEST(TraceImport, NsightSystemsExportHasEachProcessAndTheCostsOfWaits) {
  const AuditReport report = imported_trace(nsight_export()).audit.value_or(AuditReport{});
  const ProgramProfile& profile = report.profiles.at(0);
  EXPECT_EQ(std::tie(profile.loops.at(1).process, profile.loops[1].median),
            std::tuple("process 2", Duration{3000}));
  EXPECT_EQ(std::tie(report.kernels.at(0).count, report.kernels[0].operation),
            std::tuple(20U, "aten::mul 4x5"));
  EXPECT_NEAR(report.waits.at(0).step_cost.count(), 1000, 10);
}

TEST(TraceImport, ADatabaseOfAnotherKindOrADamagedOneIsNamedSo) {
  const std::string whole = nsight_export();
  for (const auto& [bytes, cause] :
       {std::pair{database_of("CREATE TABLE songs(name)"), "not one that nsys export"},
        {database_of("CREATE TABLE StringIds(id, value)"), "holds no GPU work"},
        {whole.substr(0, whole.size() / 2), "damaged or cut short"}})
    EXPECT_THAT(refusal_of([&bytes = bytes] { imported_trace(bytes); }), HasSubstr(cause));
}

TEST(TraceImport, ShapesLeaveOutScalarsAndListsOfTensors) {
  EXPECT_EQ(shapes_in("[[768], [], [8192, 768], [[1, 2], [3]], []], more = [[9]]"),
            "768, 8192x768");
  EXPECT_EQ(shapes_in("null"), "");
}

}  // namespace
}  // namespace syncscope
