#ifdef SYNCSCOPE_CUPTI_FOLDER

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "app/audit/cupti_api.h"
#include "app/audit/flusher.h"
#include "app/audit/launch_arguments.h"
#include "app/audit/races/write_probe.h"
#include "app/audit/trace_writer.h"
#include "kernels/cuda/cupti_records.h"

namespace syncscope::recorder {
namespace {

using wire::WorkKind;

constexpr std::size_t kBufferSize = 512 << 10;

/// CUPTI's callbacks take no context, and may come from any thread.
struct WorkInbox {
  const CuptiApi& api;
  const std::int64_t began = now();
  std::atomic<int> lent = 0;
  std::atomic<int> device = -1;
  bool has_named_device = false;
  std::mutex spare_mutex;
  std::vector<std::uint8_t*> spare;
  std::mutex names_mutex;
  /// CUPTI gives all records of a kernel one copy of its name, which is checked to be the same.
  std::unordered_map<const char*, std::pair<std::string, std::uint32_t>> names;
  std::map<std::array<std::uint32_t, 12>, std::uint32_t> configs;

  std::uint32_t config_id(const CuptiWork& work) {
    constexpr std::size_t kMostConfigs = 1 << 16;
    // In the order of CuptiWork::Kind.
    constexpr std::array kKinds{WorkKind::kernel, WorkKind::copy, WorkKind::pageable_upload,
                                WorkKind::pageable_download, WorkKind::fill};
    if (configs.size() + names.size() > kMostConfigs) {
      configs.clear();
      names.clear();
    }
    auto& [text, name] = names[work.name];
    if (text != work.name) name = shared_name(text = work.name, SIZE_MAX);
    const auto kind = static_cast<std::uint32_t>(work.kind);
    std::uint32_t& id = configs[{name, work.grid[0], work.grid[1], work.grid[2], work.block[0],
                                 work.block[1], work.block[2], work.stream, work.device, kind,
                                 work.registers, work.shared_memory}];
    if (id != 0) return id;
    id = new_id();
    write_whole(wire::Config{head_of(wire::Type::config, kKinds[kind], id), name, work.stream,
                             work.device, work.grid, work.block, work.registers,
                             work.shared_memory});
    return id;
  }

  /// A profiler that reaches CUPTI past our guard may have given it another clock.
  bool is_on_our_clock(const CuptiWork& work) const {
    constexpr std::int64_t kSlack = 1'000'000'000;
    return static_cast<std::int64_t>(work.start) > began - kSlack &&
           static_cast<std::int64_t>(work.end) < now() + kSlack;
  }

  void add(CuptiWork work) {
    if (work.kind == CuptiWork::Kind::pageable_download && is_own_copy(work.bytes)) return;
    if (is_probe_stream(work.stream)) return;
    if (!is_on_our_clock(work)) work.start = work.end = 0;
    if (device < 0) device = static_cast<int>(work.device);
    const auto end = static_cast<std::int64_t>(work.end);
    if (end != 0 && end < request().from - wire::kPauseMargin) return;
    // Zeros, for work that had not ended, are kept: they tell that it was queued.
    write_packed(wire::Work{config_id(work), static_cast<std::int64_t>(work.start), end,
                            work.correlation, work.node, work.bytes});
  }
};

// Never freed: CUPTI may call back while the program exits.
constinit WorkInbox* work_inbox = nullptr;

/// There is no limit to how many are lent, since a refusal can crash CUPTI before CUDA 12.9. They
/// come back with each flush.
void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  const std::lock_guard lock(work_inbox->spare_mutex);
  if (!work_inbox->spare.empty()) {
    *buffer = work_inbox->spare.back();
    work_inbox->spare.pop_back();
  } else {
    *buffer = static_cast<std::uint8_t*>(std::malloc(kBufferSize));
  }
  if (*buffer) ++work_inbox->lent;
  *size = *buffer ? kBufferSize : 0;
  *most_records = 0;
}

void CUPTIAPI take_buffer(CUcontext context, std::uint32_t stream, std::uint8_t* buffer,
                          std::size_t /*size*/, std::size_t filled) {
  if (!buffer) return;
  const CuptiApi& api = work_inbox->api;
  if (const Entry entry; entry) {
    const std::lock_guard lock(work_inbox->names_mutex);
    CUpti_Activity* record = nullptr;
    while (api.next_record(buffer, filled, &record) == CUPTI_SUCCESS) {
      if (const auto work = read_cupti_work(record)) work_inbox->add(*work);
    }
    std::size_t dropped = 0;
    api.dropped_records(context, stream, &dropped);
    if (dropped > 0) write_notice(wire::Notice::work_lost);
  }
  const std::lock_guard lock(work_inbox->spare_mutex);
  work_inbox->spare.push_back(buffer);
  --work_inbox->lent;
}

std::string uuid_of(CUdevice device) {
  auto* const get = driver_function<CUresult(CUuuid*, CUdevice)>("cuDeviceGetUuid_v2");
  CUuuid uuid{};
  if (!get || get(&uuid, device) != CUDA_SUCCESS) return {};
  std::string text;
  for (const char byte : uuid.bytes) {
    for (const int shift : {4, 0}) text += "0123456789abcdef"[byte >> shift & 15];
  }
  return text;
}

void name_device() {
  if (work_inbox->has_named_device || work_inbox->device < 0) return;
  work_inbox->has_named_device = true;
  auto* const get_name = driver_function<decltype(cuDeviceGetName)>("cuDeviceGetName");
  std::array<char, 256> name{};
  if (!get_name || get_name(name.data(), name.size() - 1, work_inbox->device) != CUDA_SUCCESS)
    return;
  auto* const get_attribute =
      driver_function<decltype(cuDeviceGetAttribute)>("cuDeviceGetAttribute");
  int cache = 0;
  if (get_attribute) get_attribute(&cache, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, work_inbox->device);
  const std::string uuid = uuid_of(work_inbox->device);
  const Entry entry;
  if (!entry) return;
  write_notice(wire::Notice::device, name.data());
  write_notice(wire::Notice::device_uuid, uuid);
  write_notice(wire::Notice::cache_size, std::to_string(cache));
}

bool flush_work(bool unfinished_too) {
  work_inbox->api.flush(unfinished_too ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  name_device();
  return work_inbox->lent == 0;
}

void stop_tracing() {
  stop_following_calls();
  for (const auto kind : kCuptiWorkKinds) work_inbox->api.disable_activity(kind);
}

}  // namespace

CUptiResult follow_work(const CuptiApi& api) {
  work_inbox = new WorkInbox{api};
  CUptiResult result = api.set_clock([] { return static_cast<std::uint64_t>(now()); });
  if (result == CUPTI_SUCCESS) result = api.set_buffers(lend_buffer, take_buffer);
  for (const auto kind : kCuptiWorkKinds) {
    if (result == CUPTI_SUCCESS) result = api.enable_activity(kind);
  }
  if (result == CUPTI_SUCCESS) start_flusher(flush_work, stop_tracing);
  return result;
}

}  // namespace syncscope::recorder

#endif
