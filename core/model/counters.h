#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "core/model/names.h"

namespace syncscope {

/// The hardware counters that are read. The stalls come last.
enum class Counter {
  duration,
  sm,
  memory,
  dram,
  l2,
  l1,
  issue,
  fp64,
  tensor,
  shared,
  atomic_unit,
  dram_bytes,
  l2_sectors,
  l1_hits,
  l2_hits,
  occupancy,
  warps,
  warp_slots,
  blocks,
  mean_cycles,
  most_cycles,
  threads_at_once,
  load_requests,
  load_sectors,
  load_bytes_used,
  store_requests,
  store_sectors,
  store_bytes_used,
  reduction_sectors,
  atomic_sectors,
  local_load_sectors,
  local_store_sectors,
  shared_load_passes,
  shared_load_conflicts,
  shared_store_passes,
  shared_store_conflicts,
  shared_atomic_passes,
  shared_atomic_conflicts,
  ffma,
  fadd,
  fmul,
  dfma,
  dadd,
  dmul,
  hfma,
  hadd,
  hmul,
  warp_latency,
  stall_long_scoreboard,
  stall_short_scoreboard,
  stall_barrier,
  stall_mio_throttle,
  stall_lg_throttle,
  stall_math_pipe_throttle,
  stall_wait,
  stall_drain
};

/// NVIDIA's names, as Nsight Compute shows them. Every chip from Turing on has them, but one that
/// shares the host's memory lacks those of DRAM.
template <>
inline constexpr std::array<std::string_view, 56> kNames<Counter>{
    "gpu__time_duration.sum",
    "sm__throughput.avg.pct_of_peak_sustained_elapsed",
    "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed",
    "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed",
    "lts__throughput.avg.pct_of_peak_sustained_elapsed",
    "l1tex__throughput.avg.pct_of_peak_sustained_elapsed",
    "sm__issue_active.avg.pct_of_peak_sustained_elapsed",
    "sm__pipe_fp64_cycles_active.avg.pct_of_peak_sustained_elapsed",
    "sm__pipe_tensor_cycles_active.avg.pct_of_peak_sustained_elapsed",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared.sum.pct_of_peak_sustained_elapsed",
    "lts__d_atomic_input_cycles_active.max.pct_of_peak_sustained_elapsed",
    "dram__bytes.sum",
    "lts__t_sectors.sum",
    "l1tex__t_sector_hit_rate.pct",
    "lts__t_sector_hit_rate.pct",
    "sm__warps_active.avg.pct_of_peak_sustained_active",
    "sm__warps_launched.sum",
    "sm__warps_active.sum.peak_sustained",
    "sm__ctas_launched.sum",
    "sm__cycles_active.avg",
    "sm__cycles_active.max",
    "smsp__thread_inst_executed_per_inst_executed.ratio",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_ld.ratio",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "smsp__sass_average_data_bytes_per_sector_mem_global_op_st.ratio",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_red.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_atom.sum",
    "l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_ld.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_st.sum",
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_atom.sum",
    "l1tex__data_bank_conflicts_pipe_lsu_mem_shared_op_atom.sum",
    "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_fadd_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_fmul_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_dfma_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_dadd_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_dmul_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_hfma_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_hadd_pred_on.sum",
    "smsp__sass_thread_inst_executed_op_hmul_pred_on.sum",
    "smsp__average_warp_latency_per_inst_issued.ratio",
    "smsp__average_warps_issue_stalled_long_scoreboard_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_short_scoreboard_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_barrier_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_mio_throttle_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_lg_throttle_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_math_pipe_throttle_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_wait_per_issue_active.ratio",
    "smsp__average_warps_issue_stalled_drain_per_issue_active.ratio"};
static_assert(kNames<Counter>.size() == static_cast<std::size_t>(Counter::stall_drain) + 1);

/// By those names.
using CounterValues = std::map<std::string, double>;

/// Of kernels that ran one after another. Counts add up; shares and ratios are weighted by time.
CounterValues in_all(const std::vector<CounterValues>& kernels);

}  // namespace syncscope
