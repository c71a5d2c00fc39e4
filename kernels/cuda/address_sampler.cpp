#ifdef SYNCSCOPE_HAVE_COUNTERS

#include "kernels/cuda/address_sampler.h"

#include <cupti_pcsampling.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/model/errors.h"
#include "kernels/cuda/cupti_library.h"
#include "kernels/cuda/line_table.h"

namespace syncscope {
namespace {

struct SampleBuffer : Resource {
  explicit SampleBuffer(std::size_t reasons) : addresses(4096), stalls(addresses.size() * reasons) {
    data.size = sizeof data;
    data.collectNumPcs = addresses.size();
    data.pPcData = addresses.data();
    for (std::size_t i = 0; i < addresses.size(); ++i) {
      addresses[i].size = sizeof(CUpti_PCSamplingPCData);
      addresses[i].stallReason = &stalls[i * reasons];
    }
  }

  std::vector<CUpti_PCSamplingPCData> addresses;
  std::vector<CUpti_PCSamplingStallReason> stalls;
  CUpti_PCSamplingData data{};
};

class AddressSampler : public LineSampler {
 public:
  AddressSampler(CUcontext context, int gpu, std::shared_ptr<Resource> profiler)
      : profiler_(std::move(profiler)), context_(context), gpu_(gpu) {
    CUpti_PCSamplingEnableParams enable{CUpti_PCSamplingEnableParamsSize, nullptr, context};
    check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingEnable)(&enable));
  }

  /// It writes to the configured buffer, which so has to live until here.
  ~AddressSampler() override {
    CUpti_PCSamplingDisableParams disable{CUpti_PCSamplingDisableParamsSize, nullptr, context_};
    disable_(&disable);
  }

  void set_up(Duration longest) {
    const std::size_t reasons = name_stalls();
    configured_ = std::make_unique<SampleBuffer>(reasons);
    fetched_ = std::make_unique<SampleBuffer>(reasons);
    configure(longest);
  }

  Explanation sample(const Repeatable& work) override {
    constexpr double kPlenty = 5000;
    constexpr int kMostLaunches = 20;
    AddressCounts samples;
    for (int launch = 0; launch < kMostLaunches && count_of(samples) < kPlenty; ++launch) {
      work.prepare();
      CUpti_PCSamplingStartParams start{CUpti_PCSamplingStartParamsSize, nullptr, context_};
      check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingStart)(&start));
      work.run();
      CUpti_PCSamplingStopParams stop{CUpti_PCSamplingStopParamsSize, nullptr, context_};
      check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingStop)(&stop));
      if (const std::uint64_t unplaced = fetch_into(samples); unplaced > 1000 && samples.empty())
        throw PointError(
            Status::unsupported,
            "CUPTI cannot map samples to source lines in a process that has already read counters");
    }
    Explanation found;
    try {
      found.lines = lines_of(samples, [&] { return excess_of(work); });
    } catch (const PointError& error) {
      if (error.status() != Status::unsupported) throw;
      found.no_lines = error.what();
    }
    try {
      found.instructions = instructions_of(samples);
    } catch (const PointError& error) {
      found.no_instructions = error.what();
    }
    return found;
  }

 private:
  /// None if it cannot be counted, since the samples still hold.
  AddressCounts excess_of(const Repeatable& work) const try {
    return count_excess(context_, gpu_, work);
  } catch (const PointError& error) {
    if (error.status() != Status::unsupported) throw;
    return {};
  }

  /// Counts all reasons. Some are totals, and each stall has a twin that is part of it.
  std::size_t name_stalls() {
    std::size_t count = 0;
    CUpti_PCSamplingGetNumStallReasonsParams ask{CUpti_PCSamplingGetNumStallReasonsParamsSize,
                                                 nullptr, context_, &count};
    check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingGetNumStallReasons)(&ask));
    std::vector<std::uint32_t> indices(count);
    std::vector<std::array<char, CUPTI_STALL_REASON_STRING_SIZE>> texts(count);
    std::vector<char*> names(count);
    std::ranges::transform(texts, names.begin(), [](auto& text) { return text.data(); });
    CUpti_PCSamplingGetStallReasonsParams get{CUpti_PCSamplingGetStallReasonsParamsSize,
                                              nullptr,
                                              context_,
                                              count,
                                              indices.data(),
                                              names.data()};
    check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingGetStallReasons)(&get));
    constexpr std::string_view kPrefix = "smsp__pcsamp_warps_issue_stalled_";
    for (std::size_t i = 0; i < count; ++i) {
      if (const std::string_view name = names[i];
          name.starts_with(kPrefix) && !name.ends_with("_not_issued"))
        stalls_[indices[i]] = name.substr(kPrefix.size());
    }
    return count;
  }

  void configure(Duration time) {
    std::array<CUpti_PCSamplingConfigurationInfo, 5> settings{
        {{CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_COLLECTION_MODE},
         {CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_ENABLE_START_STOP_CONTROL},
         {CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_HARDWARE_BUFFER_SIZE},
         {CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD},
         {CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER}}};
    settings[0].attributeData.collectionModeData = {
        CUPTI_PC_SAMPLING_COLLECTION_MODE_KERNEL_SERIALIZED};
    settings[1].attributeData.enableStartStopControlData = {1};
    settings[2].attributeData.hardwareBufferSizeData = {32 * kMi};
    // A power of two of cycles: about a thousand samples of the longest from each SM.
    settings[3].attributeData.samplingPeriodData = {
        static_cast<std::uint32_t>(std::min(std::log2(std::max(2 * time.count(), 32.0)), 31.0))};
    settings[4].attributeData.samplingDataBufferData = {&configured_->data};
    CUpti_PCSamplingConfigurationInfoParams set{CUpti_PCSamplingConfigurationInfoParamsSize,
                                                nullptr, context_, settings.size(),
                                                settings.data()};
    check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingSetConfigurationAttribute)(&set));
    for (const auto& setting : settings) check_cupti(setting.attributeStatus);
  }

  /// Gives the number of those that CUPTI could not put down to any kernel.
  std::uint64_t fetch_into(AddressCounts& samples) {
    CUpti_PCSamplingData& data = fetched_->data;
    CUpti_PCSamplingGetDataParams get{CUpti_PCSamplingGetDataParamsSize, nullptr, context_, &data};
    std::uint64_t unplaced = 0;
    do {
      data.totalNumPcs = data.nonUsrKernelsTotalSamples = 0;
      check_cupti(SYNCSCOPE_CUPTI(cuptiPCSamplingGetData)(&get));
      unplaced += data.nonUsrKernelsTotalSamples;
      for (std::size_t i = 0; i < data.totalNumPcs; ++i) add(fetched_->addresses[i], samples);
    } while (data.totalNumPcs > 0);
    return unplaced;
  }

  void add(const CUpti_PCSamplingPCData& at, AddressCounts& samples) const {
    for (std::size_t i = 0; at.functionName && i < at.stallReasonCount; ++i) {
      const CUpti_PCSamplingStallReason reason = at.stallReason[i];
      if (const auto stall = stalls_.find(reason.pcSamplingStallReasonIndex);
          stall != stalls_.end())
        samples[{at.cubinCrc, at.functionName, at.pcOffset}][stall->second] += reason.samples;
    }
  }

  decltype(&cuptiPCSamplingDisable) disable_ = SYNCSCOPE_CUPTI(cuptiPCSamplingDisable);
  std::shared_ptr<Resource> profiler_;
  CUcontext context_;
  int gpu_;
  std::map<std::uint32_t, std::string> stalls_;
  std::unique_ptr<SampleBuffer> configured_;
  std::unique_ptr<SampleBuffer> fetched_;
};

}  // namespace

std::unique_ptr<LineSampler> make_address_sampler(CUcontext context, int gpu, Duration longest,
                                                  std::shared_ptr<Resource> profiler) {
  auto sampler = std::make_unique<AddressSampler>(context, gpu, std::move(profiler));
  sampler->set_up(longest);
  return sampler;
}

}  // namespace syncscope

#endif
