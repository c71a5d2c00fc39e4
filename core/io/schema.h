#pragma once

// The stored name of every field. One list serves both reading and writing, so they cannot differ.
// Released names never change; a new field needs a default, which older files get.
#include "core/analysis/comparison.h"
#include "core/model/capture.h"
#include "core/model/column_use.h"
#include "core/model/order.h"
#include "core/model/recording.h"
#include "core/model/run_card.h"

namespace syncscope {

/// A case's n is stored as `size`, and its other axes as `parameters`.
struct StoredSize {
  Coordinates& at;
};
struct StoredParameters {
  Coordinates& at;
};

// clang-format off
void fields(Work& v, auto f) { f("bytes", v.bytes); f("flops", v.flops); f("footprint", v.footprint); }
void fields(Interval& v, auto f) { f("low_us", v.low); f("high_us", v.high); }
void fields(Quartiles& v, auto f) { f("lower_us", v.lower); f("middle_us", v.middle); f("upper_us", v.upper); }
void fields(Summary& v, auto f) {
  f("count", v.count); f("median_us", v.median); f("mean_us", v.mean); f("stddev_us", v.stddev);
  f("min_us", v.min); f("max_us", v.max); f("interval", v.interval); f("outliers", v.outliers);
  f("quartiles", v.quartiles);
}
void fields(Sensors& v, auto f) {
  f("sm_mhz", v.sm_mhz); f("memory_mhz", v.memory_mhz); f("celsius", v.celsius); f("watts", v.watts);
  f("throttling", v.throttling); f("cap_watts", v.cap_watts);
}
void fields(Case& v, auto f) {
  StoredSize size{v.at}; StoredParameters parameters{v.at};
  f("workload", v.workload); f("size", size); f("cache", v.cache); f("parameters", parameters);
}
void fields(InterleavedCase& v, auto f) { fields(static_cast<Case&>(v), f); f("rounds_us", v.rounds); }
void fields(LaunchedWork& v, auto f) {
  f("name", v.name); f("grid", v.grid); f("block", v.block); f("count", v.count); f("time_us", v.time);
}
void fields(TrialResult& v, auto f) {
  fields(static_cast<Case&>(v), f); f("launch", v.launch); f("doubt", v.doubt); f("mend", v.fix);
  f("command", v.command); f("lengths", v.lengths); f("overreach", v.overruns);
  f("restored", v.restored); f("on_host", v.on_host); f("launched", v.launched);
  f("slow_calls", v.slow_calls); f("waits", v.waits); f("leaves_stream", v.leaves_stream); f("is_idle", v.is_idle);
  f("escaped", v.escaped); f("works_once", v.works_once); f("unwatched", v.why_not_profiled);
  f("zeros", v.zeros); f("arrays", v.arrays); f("leaves_work_to_thread", v.leaves_work_to_thread); f("not_restored", v.not_restored);
  f("made_up", v.made_up); f("reproduced", v.reproduced); f("writes_nothing", v.writes_nothing);
}
void fields(LoadReading& v, auto f) { f("load_us", v.load); f("time_us", v.time); f("sm_mhz", v.sm_mhz); f("watts", v.watts); }
void fields(Soak& v, auto f) {
  fields(static_cast<Case&>(v), f); f("time_us", v.time); f("sensors", v.sensors); f("readings", v.readings);
}
void fields(CheckStep& v, auto f) { f("aspect", v.aspect); f("result", v.result); f("note", v.note); f("at", v.at); }
void fields(ErrorsInDouble& v, auto f) { f("candidate", v.candidate); f("reference", v.reference); }
void fields(OutputCheck& v, auto f) {
  fields(static_cast<Case&>(v), f); f("reference", v.reference); f("error", v.error); f("tolerance", v.tolerance);
  f("in_double", v.in_double); f("steps", v.steps);
}
void fields(LineSamples& v, auto f) { f("file", v.file); f("line", v.line); f("share", v.share); f("stalls", v.stalls); f("excess", v.excess); }
void fields(InstructionSamples& v, auto f) {
  f("offset", v.offset); f("sass", v.sass); f("ptx", v.ptx); f("file", v.file); f("line", v.line); f("share", v.share); f("stall", v.stall);
}
void fields(ExperimentResults& v, auto f) {
  f("hot_us", v.hot); f("uncached_us", v.uncached); f("uncached_by", v.uncached_by); f("outgrows_cache", v.outgrows_cache);
  f("half_multiprocessors_us", v.on_half); f("half_occupancy_us", v.half_full); f("blocks", v.blocks); f("waves", v.waves);
  f("memory_ceiling", v.memory_ceiling); f("fp32_ceiling", v.fp32_ceiling); f("untried", v.untried);
}
void fields(Explanation& v, auto f) {
  fields(static_cast<Case&>(v), f); f("time_us", v.time); f("work", v.work); f("empty_us", v.empty_time);
  f("multiprocessors", v.multiprocessors); f("fp32_peak", v.fp32_peak); f("counters", v.counters); f("cache_size", v.cache_size);
  f("no_counters", v.no_counters); f("lines", v.lines); f("no_lines", v.no_lines); f("experiments", v.probes);
  f("failure", v.failure); f("instructions", v.instructions); f("no_instructions", v.no_instructions);
  f("resident_blocks", v.resident_blocks);
}
void fields(InterleavedRounds& v, auto f) { f("timer", v.timer); f("rivals", v.candidates); }
void fields(Point& v, auto f) {
  fields(static_cast<Case&>(v), f); f("timer", v.timer);
  f("status", v.status); f("note", v.note); f("work", v.work);
  f("summary", v.summary); f("settled", v.settled); f("sensors", v.sensors);
  f("launch", v.launch); f("correction_us", v.correction); f("correction_error_us", v.correction_error);
  f("tick_us", v.tick); f("reason", v.reason); f("joules", v.joules); f("samples_us", v.samples);
}
void fields(Location& v, auto f) { f("place", v.text); f("place_path", v.path); f("place_line", v.line); }
void fields(SourceExcerpt& v, auto f) { f("path", v.path); f("first_line", v.first_line); f("lines", v.lines); }
void fields(Addition& v, auto f) { fields(v.location, f); f("line", v.line); }
void fields(Occurrence& v, auto f) {
  fields(v.location, f); f("count", v.count); f("read_us", v.read); f("true_us", v.truth); f("addition", v.addition);
  f("other_place", v.other_location.text); f("other_place_path", v.other_location.path); f("other_place_line", v.other_location.line);
}
void fields(Fact& v, auto f) { f("name", v.name); f("text", v.text); f("value", v.value); f("quantity", v.quantity); }
void fields(Finding& v, auto f) {
  f("id", v.id); f("severity", v.severity); f("title", v.title); f("observation", v.observation);
  f("cause", v.cause); f("remedy", v.remedy); f("verdict", v.verdict); f("occurrence", v.occurrence);
  f("subject", v.subject); f("parts", v.parts); f("seen_in", v.seen_in);
  f("variant", v.variant); f("group_title", v.group_title); f("comes_first", v.comes_first);
  f("facts", v.facts); f("derived", v.is_derived);
}

void fields(Machine& v, auto f) {
  f("host", v.host); f("processor", v.processor); f("system", v.system); f("version", v.version);
}
void fields(Properties::value_type& v, auto f) { f("name", v.first); f("value", v.second); }
void fields(DeviceInfo& v, auto f) {
  f("id", v.id); f("name", v.name); f("is_gpu", v.is_gpu); f("memory", v.memory); f("cache", v.cache);
  f("dram_peak", v.dram_peak); f("fp32_peak", v.fp32_peak); f("gpu_count", v.gpu_count);
  f("multiprocessors", v.multiprocessors);
  f("has_watchdog", v.has_watchdog); f("properties", v.properties); f("architecture", v.architecture);
}
void fields(Survey& v, auto f) { f("machine", v.machine); f("devices", v.devices); f("notice", v.notice); }
void fields(WorkloadInfo& v, auto f) {
  f("name", v.name); f("title", v.title); f("family", v.family); f("description", v.description);
  f("size_unit", v.size_unit); f("size_quantity", v.size_quantity); f("limit", v.limit);
  f("accounting", v.accounting); f("blocks_host", v.blocks_host); f("axes", v.axes);
  f("launch", v.launch); f("kernel", v.choice); f("capture", v.capture);
}
void fields(PcieShape& v, auto f) { f("generation", v.generation); f("width", v.width); }
void fields(Link& v, auto f) {
  f("other_bus", v.other_bus); f("trained", v.trained); f("card", v.card); f("slot", v.slot);
  f("device_node", v.device_node); f("memory_node", v.memory_node);
}
void fields(LinkCheck& v, auto f) { f("link", v.link); f("pinned", v.pinned); f("pin_time_us", v.pin_time); }
void fields(Calibration& v, auto f) { f("fixed_cost_us", v.fixed_cost); f("uncertainty_us", v.uncertainty); f("tick_us", v.tick); f("by_profiler", v.by_profiler); }

void fields(Axis& v, auto f) { f("title", v.title); f("quantity", v.quantity); f("log", v.log); }
void fields(Vertex& v, auto f) { f("x", v.x); f("y", v.y); }
void fields(Series& v, auto f) {
  f("name", v.name); f("ink", v.color); f("stroke", v.stroke); f("vertices", v.vertices);
}
void fields(Band& v, auto f) {
  f("series", v.series); f("ink", v.color); f("lower", v.lower); f("upper", v.upper);
}
void fields(Mark& v, auto f) { f("label", v.label); f("x", v.x); f("y", v.y); }
void fields(Bar& v, auto f) {
  f("row", v.row); f("name", v.name); f("ink", v.color); f("from", v.from); f("to", v.to);
}
void fields(Chart& v, auto f) {
  f("id", v.id); f("title", v.title); f("x", v.x); f("y", v.y); f("series", v.series);
  f("bands", v.bands); f("marks", v.marks); f("bars", v.bars);
}
void fields(Span& v, auto f) {
  f("kind", v.kind); f("name", v.name); f("start_us", v.start); f("end_us", v.end);
  f("stream", v.stream); f("cause", v.cause); f("place", v.location); f("tone", v.tone);
}
void fields(TimelineLane& v, auto f) {
  f("kind", v.kind); f("process", v.process); f("name", v.name); f("number", v.number); f("depth", v.depth); f("loop", v.loop);
}
void fields(HostTraits& v, auto f) {
  f("cause", v.activity); f("detail", v.detail); f("waiting", v.is_waiting); f("unsampled", v.is_unsampled); f("native", v.is_native);
}
void fields(SpanLabel& v, auto f) {
  f("kind", v.kind); f("lane", v.lane); f("name", v.name); f("at", v.location); f("tone", v.tone); f("host", v.host);
  f("work", v.work); f("path", v.path); f("kernel", v.kernel); f("full_name", v.full_name);
}
void fields(RacingAccess& v, auto f) { f("lane", v.lane); f("start_us", v.start); f("end_us", v.end); fields(v.location, f); f("action", v.action); }
void fields(MissingEdge& v, auto f) { f("id", v.id); f("earlier", v.earlier); f("later", v.later); f("suspicion", v.is_suspicion); }
void fields(Timeline& v, auto f) {
  f("id", v.id); f("title", v.title); f("source", v.source); f("spans", v.spans);
  f("processes", v.processes); f("main_process", v.main_process); f("lanes", v.lanes); f("labels", v.labels);
  f("blocks", v.blocks); f("first_block", v.first_block); f("edges", v.edges);
}

void fields(ColumnUse& v, auto f) {
  f("heading", v.heading); f("role", v.role); f("reason", v.reason); f("constant", v.constant);
}
void fields(RunStarted& v, auto f) {
  f("date", v.date); f("plan", v.plan); f("machine", v.machine); f("device", v.device);
  f("workloads", v.workloads); f("source", v.source); f("columns", v.columns);
}
void fields(Progress& v, auto f) {
  f("activity", v.activity); f("done", v.done); f("total", v.total); f("left_us", v.left);
  f("is_queued", v.is_queued); f("has_program_ended", v.has_program_ended);
}
void fields(RunFinished& v, auto f) {
  f("outcome", v.outcome); f("error", v.error); f("wall_time_us", v.wall_time); f("reason", v.reason);
}
void fields(StepStarted& v, auto f) {
  f("activity", v.activity); f("points", v.points); f("resume", v.resume); f("file", v.file); f("is_optional", v.is_optional); f("check", v.check);
}
void fields(KernelParameter& v, auto f) {
  f("name", v.name); f("type", v.type); f("size", v.size); f("is_struct", v.is_struct); f("default", v.preset);
}
void fields(KernelInfo& v, auto f) {
  f("name", v.name); f("symbol", v.symbol); f("parameters", v.parameters); f("registers", v.registers);
  f("spills", v.spills); f("shared", v.shared); f("most_threads", v.most_threads); f("dimensions", v.dimensions);
  f("uses_dynamic_shared", v.uses_dynamic_shared); f("unset_constants", v.unset_constants);
  f("constants", v.constants); f("reads_grid_size", v.reads_grid_size); f("has_flat_block", v.has_flat_block);
  f("is_cooperative", v.is_cooperative); f("cluster", v.cluster);
  f("is_host", v.is_host); f("is_declared_only", v.is_declared_only); f("launches", v.launches);
  f("unset_globals", v.unset_globals); f("is_used_by_main", v.is_used_by_main);
}
void fields(KernelListing& v, auto f) {
  f("file", v.file); f("kernels", v.kernels); f("instances", v.instances); f("debug", v.debug);
  f("architecture", v.architecture); f("fingerprint", v.fingerprint); f("failures", v.failures);
  f("functions", v.functions);
}
void fields(TimerPart& v, auto f) { f("kind", v.kind); f("name", v.name); f("time_us", v.time); f("after_stop", v.is_after_stop); }
void fields(PrintedNumber& v, auto f) {
  f("line", v.line); f("line_number", v.line_number); f("from", v.from); f("to", v.to); f("heading", v.heading); f("printed_us", v.value); f("true_us", v.truth);
}
void fields(PrintedTime& v, auto f) {
  fields(v.typical, f); f("count", v.count); fields(v.location, f); f("name", v.name); f("arithmetic", v.arithmetic);
  f("verdict", v.verdict); f("note", v.note); f("numbers", v.numbers);
  StoredSize size{v.at}; StoredParameters parameters{v.at}; f("size", size); f("parameters", parameters);
}
void fields(AuditedTimer& v, auto f) {
  fields(v.location, f); f("count", v.count); f("read_us", v.read); f("true_us", v.truth);
  f("verdict", v.verdict); f("note", v.note); f("means", v.means);
  f("name", v.name); f("paired_by", v.pairing); f("parts", v.parts);
  StoredSize size{v.at}; StoredParameters parameters{v.at}; f("size", size); f("parameters", parameters);
}
void fields(Replay& v, auto f) {
  f("launch", v.launch); f("in_program_us", v.in_program); f("hot_us", v.hot); f("cold_us", v.cold);
  f("disparity", v.difference); f("reason", v.reason);
}
void fields(StoredBytes& v, auto f) { f("offset", v.offset); f("length", v.length); f("size", v.size); f("side", v.side); }
void fields(CapturedChunk& v, auto f) { f("index", v.index); fields(v.bytes, f); }
void fields(CapturedParameter& v, auto f) { f("offset", v.offset); f("size", v.size); }
void fields(CapturedRegion& v, auto f) {
  f("address", v.address); f("size", v.size); f("variable", v.variable); f("before", v.before); f("after", v.after);
}
void fields(CapturedLaunch& v, auto f) {
  f("symbol", v.symbol); f("grid", v.grid); f("block", v.block); f("cluster", v.cluster); f("shared", v.shared);
  f("cooperative", v.is_cooperative); f("carveout", v.carveout); f("cubin", v.cubin); f("arguments", v.arguments);
  f("parameters", v.parameters); f("regions", v.regions); f("unsaved", v.unsaved); f("device", v.device);
  f("architecture", v.architecture); f("gpu", v.gpu); f("launch", v.launch); fields(v.location, f);
  f("in_program_us", v.in_program); f("refusal", v.refusal);
}
void fields(SavedCapture& v, auto f) {
  f("file", v.file); f("size", v.size); f("launch", v.launch); f("in_program_us", v.in_program); f("source", v.source); f("line", v.line);
}
void fields(KernelTotals& v, auto f) {
  f("name", v.name); f("full_name", v.full_name); f("count", v.count); f("total_us", v.total);
  f("median_us", v.median); f("grid", v.grid); f("block", v.block); fields(v.location, f);
  f("other_places", v.other_locations); f("range", v.range); f("replay", v.replay); f("capture", v.capture);
  f("problem", v.problem); f("operator", v.operation); f("registers", v.registers); f("shared_memory", v.shared_memory); f("step_us", v.step_time); f("title", v.title);
  StoredSize size{v.at}; StoredParameters parameters{v.at}; f("size", size); f("parameters", parameters);
}
void fields(RunSplit& v, auto f) {
  f("start_up_us", v.start_up); f("busy_us", v.busy); f("copying_us", v.copying); f("idle_us", v.idle);
  f("all_waits_us", v.all_waits); f("partial", v.is_partial);
  StoredSize size{v.at}; StoredParameters parameters{v.at}; f("size", size); f("parameters", parameters);
}
void fields(SyncCost& v, auto f) {
  fields(v.location, f); f("count", v.count); f("cost_us", v.cost); f("waited_us", v.waited); f("call", v.call);
  f("step_cost_us", v.step_cost); f("verdict", v.verdict); f("reason", v.reason); f("needed_at", v.needed_at); f("can_move", v.can_move);
  StoredSize size{v.at}; StoredParameters parameters{v.at}; f("size", size); f("parameters", parameters);
}
void fields(IdleCause& v, auto f) { fields(v.location, f); f("cause", v.activity); f("detail", v.detail); f("step_us", v.idle); }
void fields(SlowStep& v, auto f) { f("step", v.number); f("time_us", v.time); f("difference", v.difference); fields(v.location, f); }
void fields(ProgramLoop& v, auto f) {
  f("process", v.process); f("whole_run", v.is_whole_run); f("selected", v.is_selected); f("range", v.range); fields(v.location, f);
  f("all_steps", v.all_steps); f("count", v.count); f("annotated", v.is_annotated); f("median_us", v.median);
  f("mean_us", v.mean); f("busy_us", v.busy); f("mean_busy_us", v.mean_busy); f("host_us", v.host_times); f("waits", v.waits);
  f("launches", v.launches); f("launch_call_us", v.launch_call); f("samples_us", v.samples); f("batches_us", v.batches);
  f("idle", v.idle); f("slow_count", v.slow_count); f("slowest", v.slowest);
}
void fields(CallPath& v, auto f) {
  f("name", v.name); f("is_kernel", v.is_kernel); f("grid", v.grid); f("ranges", v.ranges); f("callers", v.callers);
  fields(v.location, f); f("module", v.module); f("outer_operator", v.outer_operator); f("operator", v.inner_operator);
  f("shapes", v.shapes); f("backward", v.is_backward); f("count", v.count); f("total_us", v.total);
  f("steps_us", v.step_times); f("step_counts", v.step_counts); f("title", v.title);
}
void fields(CallTotals& v, auto f) { f("name", v.name); fields(v.location, f); f("count", v.count); f("total_us", v.total); f("bytes", v.bytes); }
void fields(ProgramProfile& v, auto f) {
  StoredSize size{v.at}; StoredParameters parameters{v.at}; f("size", size); f("parameters", parameters);
  f("selection", v.selection); f("loops", v.loops); f("paths", v.paths); f("calls", v.calls);
  f("allocations", v.allocations); f("copies", v.copies); f("caller_lines", v.caller_lines);
}
void fields(RaceCoverage& v, auto f) { f("subject", v.subject); f("count", v.count); f("unchecked", v.unchecked); f("why", v.why); }
void fields(AuditReport& v, auto f) {
  f("ending", v.ending); f("exit_status", v.exit_status); f("device", v.device); f("timers", v.timers);
  f("kernels", v.kernels); f("notes", v.notes); f("sources", v.sources); f("work_us", v.work); f("untimed_us", v.untimed);
  f("splits", v.splits); f("waits", v.waits); f("profiles", v.profiles); f("findings", v.findings); f("printed", v.printed);
  f("coverage", v.coverage);
}
void fields(LiveProfile& v, auto f) { f("audit", v.report); f("timeline", v.timeline); }
void fields(ProgramOutput& v, auto f) { f("text", v.text); f("is_error", v.is_error); }
void fields(FailedImport& v, auto f) { f("file", v.file); f("status", v.status); f("note", v.note); }
void fields(Order& v, auto f) {
  f("plan", v.plan); f("files", v.files); f("resume", v.resume); f("points", v.points);
  f("failed_imports", v.failed_imports); f("folder", v.folder); f("all_output", v.relays_all_output);
  f("packed_captures", v.packed_captures); f("captures_of_main", v.captures_of_main); f("explained_replays", v.explained_replays);
  f("fragile", v.fragile);
}
void fields(Run& v, auto f) {
  f("name", v.name); fields(v.start, f); fields(v.finish, f);
  f("calibration", v.calibration); f("link_check", v.link_check); f("findings", v.findings);
  f("points", v.points); f("figures", v.charts); f("timelines", v.timelines);
  f("listings", v.listings); f("audit", v.audit); f("output", v.output); f("turns", v.interleaved);
  f("examinations", v.trial_results); f("explanations", v.explanations); f("soaks", v.soaks); f("checks", v.checks);
  f("excerpts", v.excerpts);
}
void fields(RunView& v, auto f) {
  f("ordinal", v.ordinal); f("ink", v.color); f("batch", v.batch); f("beside", v.beside);
  f("ticked", v.ticked); f("in_front", v.is_in_front); f("baseline", v.is_baseline);
}
void fields(Recording& v, auto f) { f("runs", v.runs); f("views", v.views); }
void fields(RunCard& v, auto f) {
  f("task", v.task); f("ordinal", v.ordinal); f("ink", v.color); f("baseline", v.is_baseline);
  f("name", v.name); f("date", v.date); f("subject", v.subject); f("device", v.device);
  f("status", v.status); f("default_name", v.has_default_name);
}
void fields(Change& v, auto f) {
  fields(static_cast<Case&>(v), f); f("timer", v.timer);
  f("baseline_us", v.baseline); f("candidate_us", v.candidate);
  f("ratio", v.ratio); f("ratio_low", v.ratio_low); f("ratio_high", v.ratio_high); f("p", v.p);
  f("verdict", v.trend); f("note", v.note);
  f("run", v.run); f("detail", v.is_detail);
}
void fields(MissingPoint& v, auto f) {
  fields(static_cast<Case&>(v), f); f("timer", v.timer); f("run", v.run); f("note", v.note);
}
void fields(Comparison& v, auto f) {
  f("threshold", v.threshold); f("warnings", v.warnings); f("unmatched", v.unmatched); f("points", v.changes); f("missing", v.missing); f("failures", v.failures);
}
// clang-format on

/// The name of each kind of Record, in the variant's order.
inline constexpr std::array<std::string_view, std::variant_size_v<Record>> kRecordNames{
    "survey",      "started",     "progress", "calibration", "link_check", "point",   "figure",
    "timeline",    "finding",     "finished", "listing",     "output",     "audit",   "turns",
    "examination", "explanation", "underway", "soak",        "check",      "excerpt", "live"};

}  // namespace syncscope
