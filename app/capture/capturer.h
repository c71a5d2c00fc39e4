#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "app/capture/held_call.h"
#include "app/capture/launch_saver.h"
#include "app/capture/program_graph.h"
#include "core/profile/capture_picker.h"

namespace syncscope::capture {

/// Follows a program's launches, and saves those that its picker wants in a folder. The calls come
/// on the program's threads, inside the driver lock.
class Capturer {
 public:
  Capturer(const RecorderHooks& recorder, std::filesystem::path folder);

  /// Before the driver lock is entered, since finding a script's line takes the interpreter's.
  std::uint32_t site_for(CallRole role, const CUpti_CallbackData& call);
  void enter(CallRole role, bool is_per_thread, const CUpti_CallbackData& call, std::uint32_t site);
  void leave(CallRole role, const CUpti_CallbackData& call, bool has_succeeded);
  void note_unload(std::uint32_t module);
  void note_end_of(CUcontext context);

  DriverLock driver_lock;
  ProgramResources resources;
  LoadedModules modules;

 private:
  using Pick = trace::CapturePicker::Pick;
  struct Kernel {
    std::size_t id = 0;
    std::string symbol;
    bool has_run = false;
  };
  struct GraphKernel {
    std::size_t node = 0;
    Kernel kernel;
    trace::Shape shape;
  };
  struct Graph : ProgramGraph {
    using ProgramGraph::ProgramGraph;
    std::vector<GraphKernel> kernels;
  };
  /// A launch that is to be captured.
  struct Wanted {
    Pick pick;
    std::string symbol;
    std::size_t node = 0;
    std::filesystem::path file;
    std::unique_ptr<LaunchSaver> saver;
  };
  struct Pending;

  Kernel& kernel_of(CUfunction handle, const char* symbol);
  std::optional<Wanted> count(const Kernel& kernel, const trace::Shape& shape, std::uint32_t site);
  void identify_module(const LaunchCall& call, const std::string& symbol);
  void note_graph(CUgraphExec runnable, CUgraph original);
  void note_code(CallRole role, const CUpti_CallbackData& call);
  void enter_launch(const LaunchCall& call, const CUpti_CallbackData& data, std::uint32_t site);
  void enter_graph(const CUpti_CallbackData& data, bool is_per_thread, std::uint32_t site);
  void run_in_stages(const Graph& graph, std::vector<Wanted>& all, CUstream stream,
                     const CUpti_CallbackData& data);

  void save_before(Wanted& wanted, const LaunchCall& call, CUcontext context, bool is_in_graph);
  void save_after(Wanted& wanted, HeldCall& held);
  /// Runs a part of a capture. If that throws, the file gets the reason in place of the data.
  bool attempt(Wanted& wanted, const std::function<void()>& part);
  static CapturedLaunch head_of(const Wanted& wanted);

  const RecorderHooks& recorder_;
  std::filesystem::path folder_;
  Bytes room_;  ///< On the disk, for all files.

  std::recursive_mutex mutex_;  ///< Dropping a graph may unload a module.
  trace::CapturePicker picker_;
  std::map<CUfunction, Kernel> kernels_;
  std::map<CUgraphExec, std::shared_ptr<Graph>> graphs_;
  std::map<CUcontext, Staging> stagings_;
  std::size_t files_ = 0;
  static thread_local std::unique_ptr<Pending> pending_;
};

}  // namespace syncscope::capture
