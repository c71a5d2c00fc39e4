#include "core/experiments/lab.h"
#include "core/experiments/pitfalls/pitfalls.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

Finding run_short_burst(Lab& lab) {
  const Size side = lab.parameter("side");
  const CheckedJob gemm = lab.job(lab.subject("cublas-hgemm", side));
  // An earlier experiment may have left the clocks low.
  lab.device().pause(std::chrono::milliseconds(300));
  const Summary burst = summary_of(lab.measure_truly(gemm));
  const Point sustained =
      lab.measure_sustained(gemm, "FP16 matrix multiplication of side " + format_count(side));
  return judge_short_burst({side, burst, summary_of(sustained)}, sustained.sensors);
}

}  // namespace

Finding judge_short_burst(const Contrast& gemm, const std::optional<Sensors>& under_load) {
  return with_verdict(gemm.understates_by(1.03), kShortBurstPitfall,
                      "side"_is(count_fact(gemm.size)),
                      "burst_rate"_is(gemm_rate_fact(gemm.size, gemm.wrong)),
                      "sustained_rate"_is(gemm_rate_fact(gemm.size, gemm.right)),
                      "sensors"_is(under_load ? format_sensors(*under_load) : ""));
}

Pitfall short_burst() {
  return {.kind = kShortBurstPitfall,
          .explanation =
              "A GPU starts at its highest clock. Heavy work draws more power than its cap allows, "
              "and after about a tenth of a second the clock falls. A benchmark of a few launches "
              "is over by then, and a training run is not.",
          .wrong_code = R"(start();
for (int i = 0; i < 10; ++i) gemm();
stop();)",
          .right_code = R"(run_for_seconds(gemm, 2);  // Until the clock settles.
start();
for (int i = 0; i < 1000; ++i) gemm();
stop();)",
          .parameters = {{"side", "The side of the matrices.", 4 * kKi, 4 * kKi, 256, 32 * kKi}},
          .needs_gpu = true,
          .run = run_short_burst};
}

}  // namespace syncscope
