#pragma once

#include <cuda.h>

#include <memory>
#include <string>
#include <vector>

namespace syncscope::capture {

using GraphHandle = std::shared_ptr<CUgraph_st>;
using RunnableHandle = std::shared_ptr<CUgraphExec_st>;

/// A copy of the graph behind one of the program's executable graphs, since the program may destroy
/// its own. No call can be held inside a graph. So we launch it node by node, and turn the
/// program's own launch into one that does nothing. Its calls throw Refusal.
class ProgramGraph {
 public:
  ProgramGraph(CUgraphExec runnable, CUgraph graph);

  /// In an order that they can run in. They are the copy's, if there is one.
  const std::vector<CUgraphNode>& nodes() const { return nodes_; }
  static bool is_kernel(CUgraphNode node);

  /// Why it cannot be run in stages, and its nodes may no longer be used; empty if it can.
  std::string obstacle;

  /// Each node as a graph of its own. A graph of several nodes that is launched inside CUPTI's
  /// callback can fail on the device, and take the program with it.
  std::vector<RunnableHandle> stages() const;

  /// While it lives, a launch of the program's graph changes none of the program's memory.
  class Muted {
   public:
    explicit Muted(const ProgramGraph& graph);
    Muted(const Muted&) = delete;
    Muted& operator=(const Muted&) = delete;
    /// The GPU need not be idle. It ends the process if the graph cannot be put back, since the
    /// program would go on with wrong results.
    ~Muted();

   private:
    const ProgramGraph& graph_;
  };

 private:
  /// The nodes from `first` up to `end`.
  RunnableHandle stage(std::size_t first, std::size_t end) const;
  CUresult update_to(CUgraph graph) const;

  CUgraphExec runnable_;
  GraphHandle copy_;
  std::vector<CUgraphNode> nodes_;
};

}  // namespace syncscope::capture
