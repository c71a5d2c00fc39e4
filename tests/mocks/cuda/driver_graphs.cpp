// The driver's calls with which a capture runs a graph node by node.

#include <algorithm>
#include <bit>

#include "tests/mocks/cuda/simulated_gpu.h"

namespace {

using simulated::Kernel;

CUgraph graph_of(CUgraphExec runnable) { return reinterpret_cast<CUgraph>(runnable); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): these are NVIDIA's functions.
extern "C" {

CUresult cuGraphClone(CUgraph* clone, CUgraph graph) {
  *clone = new CUgraph_st(*graph);
  for (std::size_t i = 0; i < graph->nodes.size(); ++i)
    (*clone)->nodes[i].origin = &graph->nodes[i];
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeFindInClone(CUgraphNode* found, CUgraphNode node, CUgraph clone) {
  return *found = &*std::ranges::find(clone->nodes, node, &CUgraphNode_st::origin), CUDA_SUCCESS;
}

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, std::size_t* count) {
  *count = graph->nodes.size();
  for (std::size_t i = 0; nodes && i < *count; ++i) nodes[i] = &graph->nodes[i];
  return CUDA_SUCCESS;
}

/// With none, the nodes run in the order in which they were added.
CUresult cuGraphGetEdges_v2(CUgraph, CUgraphNode*, CUgraphNode*, CUgraphEdgeData*,
                            std::size_t* count) {
  return *count = 0, CUDA_SUCCESS;
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType* type) {
  return *type = node->code ? CU_GRAPH_NODE_TYPE_KERNEL : CU_GRAPH_NODE_TYPE_MEMCPY, CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* call) {
  const CUlaunchConfig& c = node->shape;
  node->parameter = &node->argument;
  *call = {std::bit_cast<CUfunction>(node->code),
           c.gridDimX,
           c.gridDimY,
           c.gridDimZ,
           c.blockDimX,
           c.blockDimY,
           c.blockDimZ,
           0,
           &node->parameter};
  return CUDA_SUCCESS;
}

/// Its only use is to give a node a kernel that does nothing.
CUresult cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS*) {
  node->code = nullptr;
  node->name = "muted";
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID, CUkernelNodeAttrValue*) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* runnable, CUgraph graph, unsigned long long) {
  return *runnable = reinterpret_cast<CUgraphExec>(new CUgraph_st(*graph)), CUDA_SUCCESS;
}

CUresult cuGraphExecUpdate(CUgraphExec runnable, CUgraph graph, CUgraphExecUpdateResultInfo*) {
  return *graph_of(runnable) = *graph, CUDA_SUCCESS;
}

/// As on a GPU, only a single node is safe inside a callback, which is where this is called.
CUresult cuGraphLaunch(CUgraphExec runnable, CUstream stream) {
  if (std::ranges::count(graph_of(runnable)->nodes, false, &CUgraphNode_st::is_removed) > 1)
    return CUDA_ERROR_LAUNCH_FAILED;
  return simulated::launch_graph(runnable, stream), CUDA_SUCCESS;
}

CUresult cuGraphDestroyNode(CUgraphNode node) { return node->is_removed = true, CUDA_SUCCESS; }
CUresult cuGraphDestroy(CUgraph graph) { return delete graph, CUDA_SUCCESS; }
CUresult cuGraphExecDestroy(CUgraphExec runnable) { return cuGraphDestroy(graph_of(runnable)); }

CUresult cuFuncGetName(const char** name, CUfunction function) {
  return *name = (*reinterpret_cast<const Kernel* const*>(function))->name.c_str(), CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule*, const void*) { return CUDA_SUCCESS; }
CUresult cuModuleGetFunction(CUfunction*, CUmodule, const char*) { return CUDA_SUCCESS; }
CUresult cuMemAlloc(CUdeviceptr*, std::size_t) { return CUDA_SUCCESS; }
CUresult cuCtxGetId(CUcontext, unsigned long long* id) { return *id = 1, CUDA_SUCCESS; }
CUresult cuCtxSynchronize() { return CUDA_SUCCESS; }
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
