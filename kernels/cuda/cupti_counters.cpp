#include "kernels/cuda/cupti_counters.h"

#include "core/model/errors.h"

#ifdef SYNCSCOPE_HAVE_COUNTERS

#include <cupti_profiler_target.h>
#include <cupti_range_profiler.h>

#include <algorithm>

#include "core/os/named_lock.h"
#include "kernels/cuda/address_sampler.h"
#include "kernels/cuda/counter_plan.h"
#include "kernels/cuda/cupti_library.h"
#include "kernels/cuda/cupti_tracer.h"
#include "kernels/cuda/driver.h"
#include "kernels/cuda/gpu_survey.h"
#include "kernels/cuda/line_table.h"

namespace syncscope {
namespace {

/// It lives for one count. A range around a whole call also holds some 60 µs of idle time, which
/// differs from pass to pass by more than a short kernel takes; a kernel's own range does not.
class RangeProfiler : public Resource {
 public:
  RangeProfiler(CUcontext context, CUpti_ProfilerRange range) : range_(range) {
    auto enable = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_Enable_Params, context);
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerEnable)(&enable));
    profiler_ = enable.pRangeProfilerObject;
  }

  ~RangeProfiler() override {
    if (is_started_) {
      auto stop = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_Stop_Params, profiler_);
      stop_(&stop);
    }
    auto disable = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_Disable_Params, profiler_);
    disable_(&disable);
  }

  /// Empty unless it fills just one range.
  CounterValues count(const CounterPlan& plan, const Repeatable& work) {
    configure(plan);
    const std::size_t most = 2 * plan.passes();
    for (std::size_t pass = 1; !run_pass(work); ++pass) {
      if (pass >= most)
        throw PointError(Status::unsupported, "CUPTI did not finish its replay passes");
    }
    auto decode = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_DecodeData_Params, profiler_);
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerDecodeData)(&decode));
    auto info =
        SYNCSCOPE_PARAMS(CUpti_RangeProfiler_GetCounterDataInfo_Params, data_.data(), data_.size());
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerGetCounterDataInfo)(&info));
    if (decode.numOfRangeDropped > 0 || info.numTotalRanges != 1) return {};
    CounterValues values = plan.values_in(data_);
    return values[name_of(Counter::duration)] > 0 ? values : CounterValues();
  }

 private:
  void configure(const CounterPlan& plan) {
    auto size =
        SYNCSCOPE_PARAMS(CUpti_RangeProfiler_GetCounterDataSize_Params, profiler_,
                         const_cast<const char**>(plan.names().data()), plan.names().size(), 1, 1);
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerGetCounterDataSize)(&size));
    data_.resize(size.counterDataSize);
    auto start = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_CounterDataImage_Initialize_Params, profiler_,
                                  data_.size(), data_.data());
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerCounterDataImageInitialize)(&start));
    auto set =
        SYNCSCOPE_PARAMS(CUpti_RangeProfiler_SetConfig_Params, profiler_, plan.image().size(),
                         plan.image().data(), data_.size(), data_.data(), range_, CUPTI_UserReplay);
    set.maxRangesPerPass = set.numNestingLevels = set.minNestingLevel = set.targetNestingLevel = 1;
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerSetConfig)(&set));
  }

  /// True after the last.
  bool run_pass(const Repeatable& work) {
    work.prepare();
    auto start = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_Start_Params, profiler_);
    check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerStart)(&start));
    is_started_ = true;
    auto push = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_PushRange_Params, profiler_, "launch");
    if (range_ == CUPTI_UserRange) check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerPushRange)(&push));
    work.run();
    auto pop = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_PopRange_Params, profiler_);
    if (range_ == CUPTI_UserRange) check_cupti(SYNCSCOPE_CUPTI(cuptiRangeProfilerPopRange)(&pop));
    auto stop = SYNCSCOPE_PARAMS(CUpti_RangeProfiler_Stop_Params, profiler_);
    is_started_ = false;
    check_cupti(stop_(&stop));
    return stop.isAllPassSubmitted != 0;
  }

  // Looked up now, because a destructor must not throw.
  decltype(&cuptiRangeProfilerStop) stop_ = SYNCSCOPE_CUPTI(cuptiRangeProfilerStop);
  decltype(&cuptiRangeProfilerDisable) disable_ = SYNCSCOPE_CUPTI(cuptiRangeProfilerDisable);
  CUpti_ProfilerRange range_;
  CUpti_RangeProfiler_Object* profiler_ = nullptr;
  std::vector<std::uint8_t> data_;
  bool is_started_ = false;
};

/// `cupti` is held for as long as it lives.
class ProfilerStart : public Resource {
 public:
  ProfilerStart(int gpu, std::shared_ptr<Resource> cupti)
      : lock_("syncscope-counters-" + gpu_uuid(gpu)), cupti_(std::move(cupti)) {
    // Two runs that start together would both be told that the counters are free.
    if (lock_.is_held_by_another()) check_cupti(CUPTI_ERROR_HARDWARE_BUSY);
    auto start = SYNCSCOPE_PARAMS(CUpti_Profiler_Initialize_Params);
    check_cupti(SYNCSCOPE_CUPTI(cuptiProfilerInitialize)(&start));
  }
  ~ProfilerStart() override {
    auto end = SYNCSCOPE_PARAMS(CUpti_Profiler_DeInitialize_Params);
    deinitialize_(&end);
  }

 private:
  NamedLock lock_;
  std::shared_ptr<Resource> cupti_;
  decltype(&cuptiProfilerDeInitialize) deinitialize_ = SYNCSCOPE_CUPTI(cuptiProfilerDeInitialize);
};

/// It takes half a second, and throws if another program holds the counters.
std::vector<std::uint8_t> available_counters(CUcontext context) {
  auto ask = SYNCSCOPE_PARAMS(CUpti_Profiler_GetCounterAvailability_Params, context);
  check_cupti(SYNCSCOPE_CUPTI(cuptiProfilerGetCounterAvailability)(&ask));
  std::vector<std::uint8_t> availability(ask.counterAvailabilityImageSize);
  ask.pCounterAvailabilityImage = availability.data();
  check_cupti(SYNCSCOPE_CUPTI(cuptiProfilerGetCounterAvailability)(&ask));
  return availability;
}

CounterPlan plan_for(CUcontext context, int gpu) {
  const std::string chip = chip_of(gpu);
  if (std::ranges::count(CounterPlan::known_chips(), chip) > 0) return CounterPlan(chip);
  return CounterPlan(chip, available_counters(context));
}

class CuptiCounters : public Counters {
 public:
  CuptiCounters(CUcontext context, int gpu, std::shared_ptr<Resource> cupti)
      : start_(gpu, std::move(cupti)), context_(context), plan_(plan_for(context, gpu)) {}

  CounterValues count(const Repeatable& work) override {
    CounterValues values;
    if (work.is_one_kernel) values = RangeProfiler(context_, CUPTI_AutoRange).count(plan_, work);
    if (values.empty()) values = RangeProfiler(context_, CUPTI_UserRange).count(plan_, work);
    if (values.empty())
      throw PointError(Status::unsupported, "CUPTI returned no counter values for it");
    return values;
  }

 private:
  ProfilerStart start_;
  CUcontext context_;
  CounterPlan plan_;
};

CUcontext context_to_profile() {
  if (!is_cupti_from_12_6())
    throw PointError(Status::unsupported, "hardware counters need the CUPTI of CUDA 12.6 or later");
  CUcontext context = nullptr;
  check_driver(SYNCSCOPE_DRIVER(cuCtxGetCurrent)(&context), "cuCtxGetCurrent");
  return context;
}

void keep_code(std::string_view cubin) try { keep_cubin(cubin); } catch (const PointError&) {
  return;  // Sampling then says that it found no lines.
}

}  // namespace

std::unique_ptr<Counters> start_cupti_counters(int gpu) {
  return std::make_unique<CuptiCounters>(context_to_profile(), gpu, hold_cupti());
}

std::unique_ptr<LineSampler> start_cupti_sampler(int gpu, Duration longest) {
  CUcontext context = context_to_profile();
  auto start = std::make_shared<ProfilerStart>(gpu, hold_cupti_showing_code(keep_code));
  // Sampling while another program holds the counters makes CUPTI crash later, so ask first.
  available_counters(context);
  return make_address_sampler(context, gpu, longest, std::move(start));
}

}  // namespace syncscope

#else

namespace syncscope {

constexpr const char* kBuiltWithoutCounters =
    "this SyncScope was built without the CUPTI of CUDA 12.6 or later";

std::unique_ptr<Counters> start_cupti_counters(int) {
  throw PointError(Status::unsupported, kBuiltWithoutCounters);
}

std::unique_ptr<LineSampler> start_cupti_sampler(int, Duration) {
  throw PointError(Status::unsupported, kBuiltWithoutCounters);
}

}  // namespace syncscope

#endif
