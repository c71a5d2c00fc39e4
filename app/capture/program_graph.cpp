#include "app/capture/program_graph.h"

#include <cstdio>
#include <cstdlib>
#include <map>

#include "app/capture/driver_check.h"

namespace syncscope::capture {
namespace {

constexpr const char* kEmptyKernel =
    ".version 6.3\n.target sm_75\n.address_size 64\n.visible .entry syncscope_muted() { ret; }\n";

GraphHandle clone_of(CUgraph graph) {
  CUgraph clone = nullptr;
  SYNCSCOPE_REQUIRE(cuGraphClone, &clone, graph);
  return {clone, SYNCSCOPE_DRIVER(cuGraphDestroy)};
}

CUgraphNode counterpart_in(const GraphHandle& clone, CUgraphNode node) {
  static auto* const find = SYNCSCOPE_DRIVER(cuGraphNodeFindInClone);
  CUgraphNode found = nullptr;
  require_success(find(&found, node, clone.get()), "cuGraphNodeFindInClone");
  return found;
}

CUgraphNodeType type_of_node(CUgraphNode node) {
  static auto* const get = SYNCSCOPE_DRIVER(cuGraphNodeGetType);
  CUgraphNodeType type{};
  require_success(get(node, &type), "cuGraphNodeGetType");
  return type;
}

/// Of those that are ready, the one that was added first comes first.
std::vector<CUgraphNode> in_running_order(CUgraph graph) {
  auto* const get_edges =
      need_driver_call<CUresult(CUgraph, CUgraphNode*, CUgraphNode*, std::uint64_t*, std::size_t*)>(
          "cuGraphGetEdges_v2");
  std::size_t count = 0;
  SYNCSCOPE_REQUIRE(cuGraphGetNodes, graph, nullptr, &count);
  std::vector<CUgraphNode> added(count);
  if (count > 0) SYNCSCOPE_REQUIRE(cuGraphGetNodes, graph, added.data(), &count);
  require_success(get_edges(graph, nullptr, nullptr, nullptr, &count), "cuGraphGetEdges");
  std::vector<CUgraphNode> from(count);
  std::vector<CUgraphNode> to(count);
  std::vector<std::uint64_t> kinds(count);
  if (count > 0)
    require_success(get_edges(graph, from.data(), to.data(), kinds.data(), &count),
                    "cuGraphGetEdges");

  struct Links {
    std::size_t index = 0;
    std::size_t waits_for = 0;
    std::vector<CUgraphNode> next;
  };
  std::map<CUgraphNode, Links> links;
  for (std::size_t i = 0; i < count; ++i) {
    links[from[i]].next.push_back(to[i]);
    ++links[to[i]].waits_for;
  }
  std::map<std::size_t, CUgraphNode> ready;
  for (std::size_t i = 0; i < added.size(); ++i) {
    links[added[i]].index = i;
    if (links[added[i]].waits_for == 0) ready[i] = added[i];
  }
  std::vector<CUgraphNode> order;
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).mapped());
    for (CUgraphNode next : links[order.back()].next) {
      if (--links[next].waits_for == 0) ready[links[next].index] = next;
    }
  }
  return order;
}

/// What the nodes of a muted graph run and write to. The context frees it.
struct Sinks {
  Sinks() {
    CUmodule module = nullptr;
    SYNCSCOPE_REQUIRE(cuModuleLoadData, &module, kEmptyKernel);
    SYNCSCOPE_REQUIRE(cuModuleGetFunction, &kernel, module, "syncscope_muted");
    SYNCSCOPE_REQUIRE(cuMemAlloc, &on_device, 256);
  }
  CUfunction kernel = nullptr;
  CUdeviceptr on_device = 0;
};

const Sinks& sinks_of_context() {
  static auto* const by_context = new std::map<unsigned long long, Sinks>;
  unsigned long long id = 0;
  SYNCSCOPE_REQUIRE(cuCtxGetId, nullptr, &id);
  return (*by_context)[id];
}

void mute_node(CUgraphNode node, const Sinks& sinks) {
  switch (type_of_node(node)) {
    case CU_GRAPH_NODE_TYPE_KERNEL: {
      CUDA_KERNEL_NODE_PARAMS call{};
      SYNCSCOPE_REQUIRE(cuGraphKernelNodeGetParams, node, &call);
      // The grid stays, since it must suit the node's cluster.
      call = {sinks.kernel,   call.gridDimX,  call.gridDimY, call.gridDimZ,
              call.blockDimX, call.blockDimY, call.blockDimZ};
      return SYNCSCOPE_REQUIRE(cuGraphKernelNodeSetParams, node, &call);
    }
    case CU_GRAPH_NODE_TYPE_MEMSET: {
      CUDA_MEMSET_NODE_PARAMS fill{};
      SYNCSCOPE_REQUIRE(cuGraphMemsetNodeGetParams, node, &fill);
      fill = {sinks.on_device, 0, fill.value, fill.elementSize, 1, 1};
      return SYNCSCOPE_REQUIRE(cuGraphMemsetNodeSetParams, node, &fill);
    }
    default:
      throw Refusal("its graph has other nodes than kernels and memsets");
  }
}

}  // namespace

ProgramGraph::ProgramGraph(CUgraphExec runnable, CUgraph graph) : runnable_(runnable) {
  try {
    copy_ = clone_of(graph);
  } catch (const Refusal&) {
    obstacle = "its graph allocates memory or has conditional nodes";
  }
  nodes_ = in_running_order(copy_ ? copy_.get() : graph);
}

bool ProgramGraph::is_kernel(CUgraphNode node) {
  return type_of_node(node) == CU_GRAPH_NODE_TYPE_KERNEL;
}

RunnableHandle ProgramGraph::stage(std::size_t first, std::size_t end) const {
  static auto* const remove = SYNCSCOPE_DRIVER(cuGraphDestroyNode);
  const GraphHandle part = clone_of(copy_.get());
  std::vector<CUgraphNode> others;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (i < first || i >= end) others.push_back(counterpart_in(part, nodes_[i]));
  }
  for (CUgraphNode node : others) require_success(remove(node), "cuGraphDestroyNode");
  CUgraphExec runnable = nullptr;
  SYNCSCOPE_REQUIRE(cuGraphInstantiateWithFlags, &runnable, part.get(), 0);
  return {runnable, SYNCSCOPE_DRIVER(cuGraphExecDestroy)};
}

std::vector<RunnableHandle> ProgramGraph::stages() const {
  // Each is cut from a copy of the whole graph.
  constexpr std::size_t kMostStages = 2000;
  if (nodes_.size() > kMostStages)
    throw Refusal(fmt::format("its graph has more than {} nodes", kMostStages));
  std::vector<RunnableHandle> all;
  all.reserve(nodes_.size());
  for (std::size_t i = 0; i < nodes_.size(); ++i) all.push_back(stage(i, i + 1));
  return all;
}

CUresult ProgramGraph::update_to(CUgraph graph) const {
  CUgraphExecUpdateResultInfo outcome{};
  return SYNCSCOPE_DRIVER(cuGraphExecUpdate)(runnable_, graph, &outcome);
}

ProgramGraph::Muted::Muted(const ProgramGraph& graph) : graph_(graph) {
  const Sinks& sinks = sinks_of_context();
  const GraphHandle muted = clone_of(graph.copy_.get());
  for (CUgraphNode node : graph.nodes_) mute_node(counterpart_in(muted, node), sinks);
  // A graph of our own shows first that there is a way back.
  ProgramGraph trial = graph;
  const RunnableHandle ours = graph.stage(0, graph.nodes_.size());
  trial.runnable_ = ours.get();
  for (const CUresult result : {trial.update_to(muted.get()), trial.update_to(graph.copy_.get())})
    require_success(result, "updating its graph");
  require_success(graph.update_to(muted.get()), "updating its graph");
}

ProgramGraph::Muted::~Muted() {
  if (graph_.update_to(graph_.copy_.get()) == CUDA_SUCCESS) return;
  // After an error on the device, none of the program's work runs anyway.
  if (SYNCSCOPE_DRIVER(cuCtxSynchronize)() != CUDA_SUCCESS) return;
  static_cast<void>(
      std::fputs("SyncScope could not restore a CUDA graph after a capture.\n", stderr));
  std::abort();
}

}  // namespace syncscope::capture
