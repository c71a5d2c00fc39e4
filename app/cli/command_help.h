#pragma once

namespace syncscope {

/// What `--help` says of a command, beside its flags.
struct CommandHelp {
  const char* name;
  const char* summary;
  const char* details;
  const char* examples;  ///< One command on each line.
};

inline constexpr CommandHelp kDevicesHelp{
    "devices", "List the GPUs and the CPU queue, with their properties",
    "The CPU queue is a thread that runs work asynchronously, as a CUDA stream does. It stands in\n"
    "for the GPU on a machine that has none.",
    "  syncscope-cli devices"};

inline constexpr CommandHelp kListHelp{
    "list", "List the workloads, timers and pitfalls, or the kernels in a file",
    "With no file, it describes each built-in workload with its default sizes and its axes, each\n"
    "timer, and each pitfall with its parameters.",
    "  syncscope-cli list\n"
    "  syncscope-cli list saxpy.cu"};

inline constexpr CommandHelp kSweepHelp{
    "sweep", "Time workloads or your own kernels over a range of sizes",
    "A case is a workload with one value for each axis, and a point is a case measured by one\n"
    "timer. Several workloads or configurations are also ranked against each other.\n\n"
    "SIZES is a list (10,100,64K), or a range that multiplies (2:1M:x2) or adds (100:1000:+100).\n"
    "K, M and G are powers of 1024, and kB, MB and GB are powers of 1000.\n"
    "E is an expression in the size n and the other axes. For a .cu file, the launch\n"
    "configuration and the arguments that you leave out are guessed, and the report shows them.",
    "  syncscope-cli sweep vector-add --sizes 1K:256M:x4\n"
    "  syncscope-cli sweep saxpy.cu --grid 'ceil(n/256)' --block 256 --bytes '12*n'\n"
    "  syncscope-cli sweep spmv.launch spmv.cu --blocks 64:512:x2\n"
    "  syncscope-cli sweep softmax.py --call by_steps --reference fused"};

inline constexpr CommandHelp kRunHelp{
    "run", "Run a plan: the settings of a command, saved as JSON",
    "A flag overrides the same setting in the plan. `sweep --help` explains SIZES and axes.",
    "  syncscope-cli run overlay.json --save overlay.syncscope"};

inline constexpr CommandHelp kBandwidthHelp{
    "bandwidth", "Measure copies to, from and within the GPU, and check the link",
    "The report compares the bandwidth with what the PCIe link can carry, and says what limits it.",
    "  syncscope-cli bandwidth\n"
    "  syncscope-cli bandwidth --tests h2d-pinned,h2d-pageable --sizes 1M,64M"};

inline constexpr CommandHelp kCalibrateHelp{
    "calibrate", "Show each timer's error on kernels whose duration is known",
    "Use it to see how far each timer can be trusted for short kernels on this device.",
    "  syncscope-cli calibrate"};

inline constexpr CommandHelp kPitfallHelp{
    "pitfall", "Reproduce a common timing mistake or race on this device",
    "Each experiment runs the same work the wrong way and the right way, and says whether the\n"
    "mistake was reproduced.",
    "  syncscope-cli pitfall blamed-copy\n"
    "  syncscope-cli pitfall queue-backpressure --set iterations=500"};

inline constexpr CommandHelp kAuditHelp{
    "audit", "Run your program, and find its wrong timers or its races",
    "The program runs unchanged. The report compares what each of its timers measured with what\n"
    "the GPU did, and gives the source line and the fix. With --races, it reports missing and\n"
    "needless synchronisation instead. A warning makes the exit status 1.",
    "  syncscope-cli audit -- ./your_program\n"
    "  syncscope-cli audit --races -- python3 train.py\n"
    "  syncscope-cli audit --axis n=1K,1M -- python3 bench.py {n}"};

inline constexpr CommandHelp kProfileHelp{
    "profile", "Run your program, and show where its time goes",
    "The program runs unchanged. The report finds its repeating step, gives the GPU's time by\n"
    "line, module and operator, says why the GPU is idle, and ranks what could be gained.",
    "  syncscope-cli profile -- python3 train.py\n"
    "  syncscope-cli profile --steps 10:20 --by module -- python3 train.py\n"
    "  syncscope-cli profile --delay 60 --duration 5 -- python3 server.py\n"
    "  syncscope-cli profile --capture spmv --capture-to captures -- ./solver\n"
    "  syncscope-cli profile --kernel softmax --explain -- ./your_program"};

inline constexpr CommandHelp kShowHelp{
    "show", "Print, convert or merge recordings, tables and other tools' output",
    "It reads recordings, tables of sizes and times, and the output of nvbench, Google Benchmark,\n"
    "Nsight Systems, Nsight Compute, nvprof, PyTorch's profiler, Kernel Tuner, nvbandwidth and\n"
    "bandwidthTest. It runs nothing.",
    "  syncscope-cli show run.syncscope --csv -\n"
    "  syncscope-cli show times.csv --unit ms"};

inline constexpr CommandHelp kCompareHelp{
    "compare", "Compare two runs, and fail if the newer one is slower",
    "The exit status is 1 if a point of the candidate is slower, failed or missing, or if its run\n"
    "ended early. A point is ambiguous when noise leaves open whether it changed.",
    "  syncscope-cli compare old.syncscope new.syncscope --threshold 10"};

}  // namespace syncscope
