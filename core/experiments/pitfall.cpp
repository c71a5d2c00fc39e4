#include "core/experiments/pitfall.h"

#include "core/experiments/pitfalls/pitfalls.h"

namespace syncscope {

const std::vector<Pitfall>& pitfalls() {
  static const std::vector<Pitfall> all{
      queue_backpressure(), blamed_copy(), failed_launch(),      launch_bound(),
      cold_start(),         single_shot(), event_overhead(),     wrong_stream(),
      hot_cache(),          zero_inputs(), timed_allocation(),   dead_code(),
      pageable_async(),     hidden_tf32(), short_burst(),        host_read_early(),
      host_write_early(),   stream_race(), reused_while_in_use()};
  return all;
}

Parameters default_parameters(const Pitfall& pitfall, const DeviceInfo& device) {
  Parameters values;
  for (const PitfallParameter& parameter : pitfall.parameters) {
    values[parameter.name] =
        static_cast<double>(device.is_gpu ? parameter.on_gpu : parameter.on_cpu);
  }
  return values;
}

FindingKind pitfall_variant(const FindingKind& pitfall, FindingKind variant) {
  for (const auto text :
       {&FindingKind::id, &FindingKind::title, &FindingKind::observation, &FindingKind::remedy}) {
    if ((variant.*text).empty()) variant.*text = pitfall.*text;
  }
  return variant;
}

}  // namespace syncscope
