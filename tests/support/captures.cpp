#include "tests/support/captures.h"

#include <cmath>
#include <cstring>

#include "core/io/capture_file.h"
#include "tests/support/user_kernels.h"

namespace syncscope {
namespace {

template <class Value>
Value value_at(void** arguments, int index) {
  Value value{};
  std::memcpy(&value, arguments[index], sizeof(Value));  // NOLINT(bugprone-sizeof-expression)
  return value;
}

std::vector<CapturedChunk> chunks_of(CaptureWriter& writer, const std::vector<float>& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), 4 * values.size());
  std::vector<CapturedChunk> chunks;
  for (Size i = 0; i * kCaptureChunk < bytes.size(); ++i)
    chunks.push_back({i, writer.store(bytes.substr(i * kCaptureChunk, kCaptureChunk))});
  return chunks;
}

}  // namespace

CapturedLaunch write_axpy_capture(const std::filesystem::path& path, int n, float slip) {
  std::vector<float> x;
  std::vector<float> y;
  std::vector<float> sums;
  for (int i = 0; i < n; ++i) {
    x.push_back(std::sin(static_cast<float>(i + 1)));
    y.push_back(std::cos(static_cast<float>(i)));
    sums.push_back(y.back() + 2 * x.back() + (i == n - 1 ? slip : 0));
  }
  const std::array<std::uint64_t, 3> words{0x7f00'0000'0000, 0x7f10'0000'0000, Size(n)};
  CaptureWriter writer(path, kLargestCapture);
  CapturedLaunch launch{
      .symbol = kAxpySymbol,
      .grid = {(x.size() + 255) / 256, 1, 1},
      .block = {256, 1, 1},
      .cubin = writer.store("no code"),
      .arguments = writer.store({reinterpret_cast<const char*>(words.data()), 20}),
      .parameters = {{0, 8}, {8, 8}, {16, 4}},
      .regions = {{words[0], 4 * y.size(), "", chunks_of(writer, y), chunks_of(writer, sums)},
                  {words[1], 4 * x.size(), "", chunks_of(writer, x)}},
      .device = "Pretend GPU",
      .launch = 1};
  writer.finish(launch);
  return launch;
}

void add_captured_kernels() {
  constexpr int kLength = 50'000;
  pretend_bodies()[kAxpySymbol] = [](const LaunchShape& shape, void** arguments) {
    const int n =
        std::min(value_at<int>(arguments, 2), static_cast<int>(shape.grid[0] * shape.block[0]));
    for (int i = 0; i < n; ++i)
      value_at<float*>(arguments, 0)[i] += 2 * value_at<float*>(arguments, 1)[i];
  };
  const auto after_axpy = [](void (*more)(float*, float*, int)) {
    return [more](const LaunchShape& shape, void** values) {
      pretend_bodies()[kAxpySymbol](shape, values);
      more(*static_cast<float**>(values[0]), *static_cast<float**>(values[1]),
           *static_cast<int*>(values[2]));
    };
  };
  pretend_bodies()["skips_last"] =
      after_axpy([](float* y, float* x, int n) { y[n - 1] -= 2 * x[n - 1]; });
  pretend_bodies()["spoils_x"] = after_axpy([](float*, float* x, int) { x[5] = 0; });
  pretend_bodies()["runs_over"] = after_axpy([](float* y, float*, int n) { y[n] = 1; });
  pretend_bodies()["does_nothing"] = [](const LaunchShape&, void**) {};
  pretend_bodies()["widened"] = [](const LaunchShape&, void** values) {
    for (long i = 0; i < *static_cast<long*>(values[2]); ++i)
      (*static_cast<float**>(values[0]))[i] +=
          *static_cast<float*>(values[3]) * (*static_cast<float**>(values[1]))[i];
  };
  pretend_bodies()["_Z4bumpPi"] = [](const LaunchShape&, void** arguments) {
    for (int i = 0; i < kLength; i += 7) value_at<int*>(arguments, 0)[i] += i + 1;
  };
  pretend_bodies()["_Z9bump_eachiPPi"] = [](const LaunchShape&, void** arguments) {
    for (int i = 0; i < value_at<int>(arguments, 0); ++i)
      value_at<int**>(arguments, 1)[i][kLength - 1] += 3;
  };
  pretend_bodies()["_Z8in_graphPi"] = [](const LaunchShape&, void** arguments) {
    *value_at<int*>(arguments, 0) = 3 * *value_at<int*>(arguments, 0) + 1;
  };
  pretend_bodies()["_Z11take_ticketPi"] = [](const LaunchShape&, void** arguments) {
    int& tickets = *reinterpret_cast<int*>(pretend_variable("tickets"));
    value_at<int*>(arguments, 0)[tickets] = tickets + 1;
    ++tickets;
  };
}

}  // namespace syncscope
