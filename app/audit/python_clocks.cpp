// Python's clocks, which syncscope_audit_hook.py puts in place of those in `time`. They are
// built-in functions like the originals: one written in Python would become a method when stored
// in a class, and would show in tracebacks.

#include <utility>

#include "app/audit/clock_reads.h"
#include "app/audit/modules.h"
#include "app/audit/python_sites.h"
#include "app/audit/python_subtractions.h"

namespace syncscope::recorder {
namespace {

struct PythonClock {
  PythonMethod method;
  PythonObject* original;
  wire::Clock clock;
};

constexpr std::size_t kMostPythonClocks = 12;
constinit std::array<PythonClock, kMostPythonClocks> python_clocks{};
constinit std::size_t python_clock_count = 0;

PythonObject* read_python_clock(const PythonClock& clock) {
  const PythonApi& api = start_python();
  const Entry entry;
  if (!entry) return api.call(clock.original, nullptr);
  if (clock.clock >= wire::Clock::profile_on)
    this_thread().is_in_cprofile = clock.clock == wire::Clock::profile_on;
  const bool reads_first = may_stop_a_timer();
  Site* site = reads_first ? nullptr : script_site();
  PythonObject* const result = api.call(clock.original, nullptr);
  const std::int64_t at = now();
  if (!result) return nullptr;
  if (reads_first) site = script_site();
  const std::int64_t value = value_of_read(api, result);
  if (site && write_read(*site, clock.clock, at, value)) expect_subtraction_of(value);
  return result;
}

template <std::size_t... Indices>
constexpr auto clock_functions(std::index_sequence<Indices...> /*unused*/) {
  return std::array{
      +[](PythonObject*, PythonObject*) { return read_python_clock(python_clocks[Indices]); }...};
}

}  // namespace

/// Gives a new reference to a function that reads `original` and records the read. The ids -1
/// and -2 mark where cProfile starts and stops.
extern "C" PythonObject* syncscope_audit_wrap_clock(PythonObject* module, PythonObject* original,
                                                    const char* name, const char* help, int id) {
  constexpr int kTakesNoArguments = 4;
  const PythonApi& api = start_python();
  if (!api.is_whole) return nullptr;
  api.hold(original);
  if (python_clock_count == kMostPythonClocks) return original;
  // The interpreter's own reads, for locks and sleeps, are no timers.
  if (const Entry entry; entry) mute_module_at(reinterpret_cast<std::uintptr_t>(api.call));
  const std::size_t index = python_clock_count++;
  const auto function = clock_functions(std::make_index_sequence<kMostPythonClocks>())[index];
  python_clocks[index] = {{strdup(name), function, kTakesNoArguments, strdup(help)},
                          original,
                          id == -1   ? wire::Clock::profile_on
                          : id == -2 ? wire::Clock::profile_off
                                     : clock_named(id)};
  return api.new_function(&python_clocks[index].method, module, api.intern("time"));
}

}  // namespace syncscope::recorder
