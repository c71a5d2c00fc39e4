#ifdef SYNCSCOPE_CUPTI_FOLDER

#include <atomic>
#include <cstdlib>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "app/audit/cupti_api.h"
#include "app/audit/flusher.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

using wire::WorkKind;

constexpr std::size_t kBufferSize = 512 << 10;
constexpr int kMostBuffers = 128;

/// CUPTI's callbacks take no context, and may come from any thread.
struct WorkInbox {
  const CuptiApi& api;
  std::atomic<int> lent = 0;
  std::atomic<int> device = -1;
  bool has_named_device = false;
  std::mutex spare_mutex;
  std::vector<std::uint8_t*> spare;
  std::mutex names_mutex;
  std::map<std::string, std::uint32_t, std::less<>> names;

  std::uint32_t name_id(std::string_view name) {
    const auto known = names.find(name);
    return known != names.end() ? known->second
                                : names.emplace(name, write_name(name)).first->second;
  }

  template <class Activity>
  void add(const Activity& activity, WorkKind kind, const char* name, std::uint64_t bytes) {
    if (device < 0) device = static_cast<int>(activity.deviceId);
    // Zeros, for work that had not ended, are kept: they tell that it was queued.
    write_whole(wire::Work{head_of(wire::Type::work, kind, name_id(name ? name : "kernel")),
                           static_cast<std::int64_t>(activity.start),
                           static_cast<std::int64_t>(activity.end), bytes, activity.correlationId,
                           activity.streamId});
  }

  void add_copy(const CUpti_ActivityMemcpy5& copy) {
    const bool uploads = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD ||
                         copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOA;
    const bool downloads = copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ||
                           copy.copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_ATOH;
    WorkKind kind = WorkKind::copy;
    if (uploads && copy.srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE)
      kind = WorkKind::pageable_upload;
    if (downloads && copy.dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE)
      kind = WorkKind::pageable_download;
    add(copy, kind, uploads ? "copy to device" : downloads ? "copy to host" : "copy", copy.bytes);
  }

  // Later versions of these records only add fields at the end.
  void receive(const CUpti_Activity* record) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
      add(kernel, WorkKind::kernel, kernel.name, 0);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      add_copy(*reinterpret_cast<const CUpti_ActivityMemcpy5*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
      const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpyPtoP4*>(record);
      add(copy, WorkKind::copy, "copy to peer", copy.bytes);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      const auto& fill = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
      add(fill, WorkKind::fill, "memset", fill.bytes);
    }
  }
};

// Never freed: CUPTI may call back while the program exits.
constinit WorkInbox* work_inbox = nullptr;

/// With no buffer to give, CUPTI drops records and counts them.
void CUPTIAPI lend_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  const std::lock_guard lock(work_inbox->spare_mutex);
  *buffer = nullptr;
  if (!work_inbox->spare.empty()) {
    *buffer = work_inbox->spare.back();
    work_inbox->spare.pop_back();
  } else if (work_inbox->lent < kMostBuffers) {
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
    while (api.next_record(buffer, filled, &record) == CUPTI_SUCCESS) work_inbox->receive(record);
    std::size_t dropped = 0;
    api.dropped_records(context, stream, &dropped);
    if (dropped > 0) write_notice(wire::Notice::work_lost);
  }
  const std::lock_guard lock(work_inbox->spare_mutex);
  work_inbox->spare.push_back(buffer);
  --work_inbox->lent;
}

void name_device() {
  if (work_inbox->has_named_device || work_inbox->device < 0) return;
  work_inbox->has_named_device = true;
  void* const driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  const auto get_name = reinterpret_cast<decltype(&cuDeviceGetName)>(
      driver ? dlsym(driver, "cuDeviceGetName") : nullptr);
  std::array<char, 256> name{};
  if (!get_name || get_name(name.data(), name.size() - 1, work_inbox->device) != CUDA_SUCCESS)
    return;
  if (const Entry entry; entry) write_notice(wire::Notice::device, name.data());
}

bool flush_work(bool unfinished_too) {
  work_inbox->api.flush(unfinished_too ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  name_device();
  return work_inbox->lent == 0;
}

}  // namespace

CUptiResult follow_work(const CuptiApi& api) {
  work_inbox = new WorkInbox{api};
  CUptiResult result = api.set_clock([] { return static_cast<std::uint64_t>(now()); });
  if (result == CUPTI_SUCCESS) result = api.set_buffers(lend_buffer, take_buffer);
  // Plain KERNEL records serialise the kernels and lengthen them by microseconds.
  for (const auto kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
                          CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET}) {
    if (result == CUPTI_SUCCESS) result = api.enable_activity(kind);
  }
  if (result == CUPTI_SUCCESS) start_flusher(flush_work);
  return result;
}

}  // namespace syncscope::recorder

#endif
