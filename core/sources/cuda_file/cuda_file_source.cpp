#include "core/sources/cuda_file/cuda_file_source.h"

#include <algorithm>

#include "core/sources/cuda_file/own_workloads.h"
#include "core/sources/cuda_file/result_findings.h"

namespace syncscope {
namespace {

class CudaFileSource : public Source {
 public:
  bool is_named_in(const Plan& plan) const override { return !plan.kernels.empty(); }
  bool runs_users_code() const override { return true; }

  std::vector<Offer> load(const Sourcing& sourcing) const override {
    std::vector<Offer> offers;
    for (const auto& workload : build_own_workloads(sourcing))
      offers.push_back({workload, workload->given().sizes});
    return offers;
  }

  void list(const Sourcing& sourcing) const override {
    const std::vector<KernelChoice>& kernels = sourcing.order.plan.kernels;
    for (auto kernel = kernels.begin(); kernel != kernels.end(); ++kernel) {
      const KernelSource& source = kernel->source;
      if (std::ranges::find(kernels, source, &KernelChoice::source) != kernel) continue;
      sourcing.emit(list_kernels(
          source, instances_asked_of(source, kernels),
          {sourcing.device.architecture, sourcing.order.files, sourcing.stop}, sourcing.space));
    }
  }

  void pack(Order& order) const override {
    for (KernelChoice& kernel : order.plan.kernels) {
      kernel.source = anchored(kernel.source, ".");
      order.files.merge(gather_sources(kernel.source));
    }
  }

  void add_findings(const Run& run, std::vector<Finding>& findings) const override {
    add_own_findings(run, findings);
  }

  void name_alone(const WorkloadInfo& workload, const Plan& whole, Plan& plan) const override {
    if (!workload.choice || *workload.choice >= whole.kernels.size()) return;
    KernelChoice& kernel = plan.kernels.emplace_back(whole.kernels[*workload.choice]);
    for (std::string* text : {&kernel.sizes, &kernel.blocks, &kernel.reference}) text->clear();
  }
};

}  // namespace

const Source& cuda_file_source() {
  static const CudaFileSource source;
  return source;
}

}  // namespace syncscope
