// NVTX calls InitializeInjectionNvtx2 in the library that NVTX_INJECTION64_PATH names, once for
// each module of the program that uses it.

#include "app/audit/nvtx_ranges.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>

#include "app/audit/trace_writer.h"
#include "core/trace/range_names.h"

#ifdef SYNCSCOPE_CUPTI_FOLDER
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#endif

namespace syncscope::recorder {
namespace {

[[gnu::tls_model("initial-exec")]] constinit thread_local struct {
  std::array<std::uint32_t, 16> names;
  std::size_t depth;
  std::size_t recorded;  ///< How many of them the trace has.
} open_ranges{};

std::uint32_t range_name(std::string_view text) {
  constexpr std::size_t kMostNumberedNames = 1 << 16;
  // PyTorch's emit_nvtx numbers each call of an operator.
  text = text.substr(0, std::min(text.find(", seq = "), text.find(", op_id = ")));
  if (const std::uint32_t name = shared_name(text, kMostNumberedNames)) return name;
  // A program may number its ranges without end.
  const std::uint32_t name = shared_name(trace::with_numbers_masked(text));
  return name != 0 ? name : shared_name("…", SIZE_MAX);
}

}  // namespace

void push_range(std::string_view text) {
  const Entry entry;
  if (!entry) return;
  auto& [names, depth, recorded] = open_ranges;
  names[std::min(depth++, names.size() - 1)] = range_name(text);
  const std::int64_t at = now();
  while (recorded < depth && request().covers(at)) {
    const std::uint32_t name = names[std::min(recorded++, names.size() - 1)];
    write_whole(wire::Range{{.type = wire::Type::range, .id = name}, at});
  }
}

void pop_range() {
  const Entry entry;
  if (!entry || open_ranges.depth == 0 || --open_ranges.depth >= open_ranges.recorded) return;
  --open_ranges.recorded;
  write_whole(wire::Range{.at = now()});
}

std::uint32_t innermost_range() {
  const auto& [names, depth, recorded] = open_ranges;
  return depth == 0 ? 0 : names[std::min(depth, names.size()) - 1];
}

#ifdef SYNCSCOPE_CUPTI_FOLDER

namespace {

int push_text(const char* text) {
  push_range(text ? text : "");
  return NVTX_NO_PUSH_POP_TRACKING;
}

int push_wide(const wchar_t* /*text*/) { return push_text(""); }

int push_event(const nvtxEventAttributes_t* event) {
  if (event && event->messageType == NVTX_MESSAGE_TYPE_ASCII)
    return push_text(event->message.ascii);
  const bool is_registered = event && event->messageType == NVTX_MESSAGE_TYPE_REGISTERED;
  return push_text(is_registered ? std::bit_cast<const char*>(event->message.registered) : "");
}

int pop_latest() {
  pop_range();
  return NVTX_NO_PUSH_POP_TRACKING;
}

/// XLA names its operators only if it is given a domain.
nvtxDomainHandle_t make_domain(const char* /*name*/) {
  static constinit char any = 0;
  return std::bit_cast<nvtxDomainHandle_t>(&any);
}

int push_in_domain(nvtxDomainHandle_t /*domain*/, const nvtxEventAttributes_t* event) {
  return push_event(event);
}

int pop_in_domain(nvtxDomainHandle_t /*domain*/) { return pop_latest(); }

/// The handle is a copy of the text, which lives as long as the program may use it.
nvtxStringHandle_t register_text(nvtxDomainHandle_t /*domain*/, const char* text) {
  return std::bit_cast<nvtxStringHandle_t>(strdup(text ? text : ""));
}

void take_over(const NvtxExportTableCallbacks& callbacks, NvtxCallbackModule module, unsigned id,
               auto* function) {
  NvtxFunctionTable table = nullptr;
  unsigned size = 0;
  if (callbacks.GetModuleFunctionTable(module, &table, &size) != 0 && id <= size && table[id])
    *table[id] = reinterpret_cast<NvtxFunctionPointer>(function);
}

}  // namespace

extern "C" int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t find_table) {
  const auto* const callbacks =
      static_cast<const NvtxExportTableCallbacks*>(find_table(NVTX_ETID_CALLBACKS));
  if (!callbacks) return 0;
  take_over(*callbacks, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushA, push_text);
  take_over(*callbacks, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushW, push_wide);
  take_over(*callbacks, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePushEx, push_event);
  take_over(*callbacks, NVTX_CB_MODULE_CORE, NVTX_CBID_CORE_RangePop, pop_latest);
  take_over(*callbacks, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainCreateA, make_domain);
  take_over(*callbacks, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePushEx, push_in_domain);
  take_over(*callbacks, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRangePop, pop_in_domain);
  take_over(*callbacks, NVTX_CB_MODULE_CORE2, NVTX_CBID_CORE2_DomainRegisterStringA, register_text);
  return 1;
}

#endif

}  // namespace syncscope::recorder
