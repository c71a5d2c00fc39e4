#include <algorithm>
#include <cmath>

#include "core/engine/schedule.h"
#include "core/model/element.h"
#include "core/timers/rig.h"
#include "kernels/cpu/cpu_device.h"
#include "kernels/system_backend.h"
#include "kernels/workloads/families.h"
#include "kernels/workloads/linear_algebra.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

class Workloads : public testing::Test {
 protected:
  /// The status of the check of vector-add, had its kernel also done `damage`.
  template <CpuKernel kDamage>
  Status status_after(Size size) {
    Recipe recipe = vector_add_recipe();
    recipe.stages.push_back({"damage", {kDamage}});
    return status_of(std::move(recipe), size);
  }

  Status status_of(Recipe recipe, Size size) {
    try {
      rig.prepare_and_check({*make_workload(std::move(recipe)), at_size(size)});
      return Status::ok;
    } catch (const PointError& error) {
      return error.status();
    }
  }

  SystemBackend backend;
  CpuDevice device;
  Rig rig{device, backend.catalogue(), [](const Record&) {}, {}};
};

void skip_last(const Operands& o) { o.array<std::uint32_t>(2)[o.size - 1] = kPoison; }
void nudge_first(const Operands& o) { o.array(2)[0] += 1e-4F; }
void overrun(const Operands& o) { o.array(2)[o.size] = 0; }
void spoil_second_half(const Operands& o) {
  std::fill_n(o.array(2) + o.size / 2, o.size / 4, 0.0F);
}
void do_nothing(const Operands&) {}

TEST_F(Workloads, EachPassesItsCheckAtAwkwardSizes) {
  Plan plan{.device = "cpu",
            .sizes = "1,2,31,65",
            .timers = {"events"},
            .sampling = {.count = 1, .time_limit = Duration{1}}};
  for (const Workload* workload : backend.catalogue().listed())
    plan.workloads.push_back({workload->info().name, ""});
  const RunData run = run_to_end(backend, plan);
  EXPECT_THAT(failures_of(run), IsEmpty());
  EXPECT_EQ(std::ranges::count(run.points, Status::ok, &Point::status), 27 * 4);
}

TEST_F(Workloads, EveryCheckFailsWhenItsKernelDoesNothing) {
  for (const auto family :
       {memory_recipes, compute_recipes, cublas_recipes, case_recipes, transfer_recipes}) {
    for (const Recipe& sound : family()) {
      for (std::size_t stage = 0; stage < sound.stages.size() && sound.stages[stage].kernel.on_cpu;
           ++stage) {
        Recipe recipe = sound;
        recipe.stages[stage].kernel.on_cpu = do_nothing;
        EXPECT_EQ(status_of(recipe, 70), Status::wrong_result)
            << sound.info.name << " stage " << stage;
      }
    }
  }
}

TEST_F(Workloads, TheCheckCatchesSmallFaults) {
  EXPECT_EQ(status_after<do_nothing>(1000), Status::ok);
  EXPECT_EQ(status_after<nudge_first>(1000), Status::wrong_result);
  EXPECT_EQ(status_after<overrun>(1024), Status::wrong_result);
  // Too large to be checked whole.
  EXPECT_EQ(status_after<skip_last>(kMi + 3), Status::wrong_result);
  EXPECT_EQ(status_after<spoil_second_half>(kMi + 3), Status::wrong_result);
}

TEST_F(Workloads, WorkInPlaceStaysFiniteAndChecksAgainAfterManyLaunches) {
  for (const char* name : {"saxpy", "cublas-sger", "gemv-update", "complex-pipeline"}) {
    const auto job = rig.prepare({backend.catalogue().find(name), at_size(9)});
    for (int i = 0; i < 3000; ++i) job->launch(rig.stream());
    rig.stream().synchronize();
    EXPECT_TRUE(std::isfinite(*reinterpret_cast<const float*>(job->output().data()))) << name;
    EXPECT_LT(job->check(rig.stream()).relative_error, 1e-4) << name;
  }
}

TEST_F(Workloads, RotatingLaunchesUseOtherBuffers) {
  BufferPool pool(device);
  const auto job = backend.catalogue().find("saxpy").prepare(device, rig.stream(), pool,
                                                             {.at = at_size(4), .copies = 3});
  const auto first_copy_after_launch = [&] {
    job->launch(rig.stream());
    rig.stream().synchronize();
    return *reinterpret_cast<const float*>(job->output().data());
  };
  const float once = first_copy_after_launch();
  EXPECT_EQ(first_copy_after_launch(), once);
  EXPECT_EQ(first_copy_after_launch(), once);
  EXPECT_NE(first_copy_after_launch(), once);
}

TEST_F(Workloads, CountBytesAndOperations) {
  const auto work = [&](const char* name) {
    return backend.catalogue().find(name).work(at_size(1000));
  };
  EXPECT_EQ(work("vector-add").bytes, 12'000);
  EXPECT_EQ(work("reduce").bytes, 4000);
  EXPECT_EQ(work("cublas-sgemm").flops, 2e9);
  EXPECT_EQ(work("cublas-cgemm").flops, 8e9);
  EXPECT_EQ(work("h2d-pinned").bytes, 1000);
  EXPECT_EQ(work("d2d").bytes, 2000);
}

TEST_F(Workloads, MatrixWorkPassesItsCheckAndIsCountedWithUnequalSides) {
  const Coordinates at{{"M", 5}, {"N", 33}, {"K", 7}};
  for (const Workload* workload : backend.catalogue().listed()) {
    if (!workload->info().axes.empty()) {
      EXPECT_NO_THROW(rig.prepare_and_check({*workload, at})) << workload->info().name;
    }
  }
  const auto work = [&](const char* name) { return backend.catalogue().find(name).work(at); };
  EXPECT_EQ(work("cublas-sgemm").flops, 2 * 5 * 33 * 7);
  EXPECT_EQ(work("cublas-hgemm").bytes, 2 * (5 * 7 + 7 * 33 + 5 * 33));
  EXPECT_EQ(work("cublas-sgemv").bytes, 4 * (5 * 33 + 5 + 33));
  EXPECT_EQ(work("gemv-update").flops, 4 * 5 * 33);
  const Kernel swaps_sides{[](const Operands& o) {
    gemm_on_cpu({o.sides.columns, o.sides.rows, 1}, o.array(0), o.array(1), o.array(2));
  }};
  EXPECT_THROW(rig.prepare_and_check({*make_workload(gemm_recipe({}, swaps_sides)), at}),
               PointError);
}

TEST_F(Workloads, DefaultSizesFitASmallCardAndHugeOnesDoNotWrapRound) {
  const DeviceInfo small{.is_gpu = true, .memory = {2 * kGi}};
  for (const Workload* workload : backend.catalogue().listed()) {
    EXPECT_LE(workload->device_memory(at_size(sizes_for(*workload, "", small).back())), Bytes{kGi})
        << workload->info().name;
    EXPECT_GE(workload->device_memory(at_size(Size{1} << 53)),
              workload->device_memory(at_size(kGi)))
        << workload->info().name;
  }
}

TEST_F(Workloads, PeerRunsBetweenEachPairOfGpus) {
  const Workload& peer = backend.catalogue().find("peer");
  EXPECT_EQ(peer.built_in_axes({.is_gpu = true, .gpu_count = 3}).at(0).steps.size(), 6U);
  EXPECT_THAT(peer.unsupported_on({.is_gpu = true, .gpu_count = 1}), HasSubstr("two GPUs"));
}

TEST(Half, EveryFiniteValueSurvivesARoundTrip) {
  EXPECT_EQ(narrow_real_value(0x3C00, Scalar::f16), 1);
  EXPECT_EQ(narrow_real_value(0xC500, Scalar::f16), -5);
  for (std::uint16_t bits = 0; bits < 0x7C00; ++bits)
    ASSERT_EQ(narrow_real_bits(narrow_real_value(bits, Scalar::f16), Scalar::f16), bits);
}

}  // namespace
}  // namespace syncscope
