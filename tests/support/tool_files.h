#pragma once

#include <string_view>

namespace syncscope {

// Small files in the formats of other tools, with made-up figures.

inline constexpr std::string_view kNvbenchJson = R"({
"devices": [{"id": 0, "name": "Some GPU", "l2_cache_size": 4194304}],
"benchmarks": [{"name": "scale", "states": [
  {"device": 0, "axis_values": [{"name": "T", "value": "F32"}, {"name": "Elements", "value": "4096"}],
   "summaries": [
     {"tag": "nv/cold/sample_size", "data": [{"name": "value", "value": "100"}]},
     {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": "7.5e-06"}]},
     {"tag": "nv/batch/time/gpu/mean", "data": [{"name": "value", "value": "2.25e-06"}]}]},
  {"device": 0, "axis_values": [{"name": "T", "value": "F32"}, {"name": "Elements", "value": "8192"}],
   "summaries": null, "is_skipped": true, "skip_reason": "too large"}]}]})";

inline constexpr std::string_view kNvbenchCsv =
    "Benchmark,Device,Device Name,Elements (pow2),Elements,Skipped,Samples,CPU Time (sec),Noise,"
    "GPU Time (sec),Noise,Samples,Batch GPU (sec)\n"
    "scale,0,Some GPU,2^12,4096,No,100,3e-05,0.1,7.5e-06,0.02,9000,2.25e-06\n";

inline constexpr std::string_view kGoogleBenchmarkJson =
    R"({"context": {"host_name": "box"}, "benchmarks": [
{"name": "add/64", "run_type": "iteration", "real_time": 1000, "time_unit": "ns"},
{"name": "add/64", "run_type": "iteration", "real_time": 3000, "time_unit": "ns"},
{"name": "add/64_mean", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 2000},
{"name": "add/64_cv", "run_type": "aggregate", "aggregate_name": "cv", "real_time": NaN},
{"name": "add/128", "run_type": "iteration", "error_occurred": true, "real_time": Infinity},
{"name": "start", "real_time": 2, "time_unit": "ms"}]})";

inline constexpr std::string_view kNvbandwidthJson = R"json({"nvbandwidth": {
"GPU Device list": ["0: Some GPU (00000000:00:06)"], "testcases": [
{"name": "host_to_device_memcpy_ce", "bandwidth_description": "(GB/s)", "bandwidth_matrix": [["24.5"]]},
{"name": "device_local_copy", "bandwidth_description": "(GB/s)", "bandwidth_matrix": [["400"]]},
{"name": "host_device_latency_sm", "bandwidth_description": "(ns)", "bandwidth_matrix": [["900"]]},
{"name": "device_to_device_memcpy_read_ce", "status": "Waived"}]}})json";

inline constexpr std::string_view kBandwidthTestLines =
    "[CUDA Bandwidth Test] - Starting...\n\n Device 0: Some GPU\n"
    "bandwidthTest-H2D-Paged, Bandwidth = 500.0 MB/s, Time = 0.00000 s, Size = 1000 bytes, "
    "NumDevsUsed = 1\n"
    "bandwidthTest-D2D, Bandwidth = 400.0 GB/s, Time = 0.00002 s, Size = 4000000 bytes, "
    "NumDevsUsed = 1\n";

}  // namespace syncscope
