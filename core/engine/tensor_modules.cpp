#include "core/engine/tensor_modules.h"

#include <fmt/format.h>

#include "core/model/space.h"
#include "core/os/files.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/library_source.h"
#include "core/sources/cuda_file/tensor_launcher.h"

namespace syncscope {

TensorModules::TensorModules(Backend& backend, Order& order, const std::stop_token& stop,
                             const Emit& emit)
    : plan_(order.plan) {
  const std::vector<KernelChoice>& choices = plan_.kernels;
  const SourceTexts shipped = order.files;
  std::vector<std::size_t> launchers;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (is_tensor_launcher(choices[i], shipped)) launchers.push_back(i);
  }
  if (launchers.empty()) return;
  folder_.emplace("torch");
  const std::string architecture = choose_device(backend.survey(), plan_.device).architecture;
  for (const std::size_t i : launchers) {
    const KernelChoice& choice = choices[i];
    // One build serves all the launchers of a file, since PyTorch's headers take long.
    std::vector<std::size_t> siblings = launchers;
    std::erase_if(siblings,
                  [&](std::size_t other) { return choices[other].source != choice.source; });
    std::vector<std::string> functions;
    functions.reserve(siblings.size());
    for (const std::size_t other : siblings) functions.push_back(choices[other].name);
    const std::filesystem::path own = folder_->path() / std::to_string(i);
    const std::filesystem::path module =
        folder_->path() / std::to_string(siblings.front()) / fmt::format("{}.so", kPythonModule);
    const auto index = static_cast<std::size_t>(std::ranges::find(siblings, i) - siblings.begin());
    PythonTwin twin = python_twin_of(choice, shipped, module, index, Space(plan_).vocabulary());

    create_directory(own);
    if (i == siblings.front()) {
      emit(Progress{fmt::format("Building {} for PyTorch", file_name_of(choice))});
      write_file(module,
                 build_python_module(choice.source, functions, {architecture, shipped, stop}));
    }
    twin.choice.source.file = own / (file_name_of(choice) + ".py");
    write_file(twin.choice.source.file, twin.text);
    if (!shipped.empty()) order.files[twin.choice.source.file] = twin.text;
    for (KernelChoice& other : order.plan.kernels) {
      if (!other.reference.empty() && is_referred_to(choice, other.reference))
        other.reference = twin.choice.source.file;
    }
    twin.choice.reference = order.plan.kernels[i].reference;
    order.plan.kernels[i] = std::move(twin.choice);
    made_up_[i] = std::move(twin.made_up);
  }
}

void TensorModules::translate(Record& record) {
  if (made_up_.empty()) return;
  if (auto* const start = std::get_if<RunStarted>(&record)) {
    start->plan = plan_;
    for (WorkloadInfo& workload : start->workloads) {
      if (!workload.choice || !made_up_.contains(*workload.choice)) continue;
      const KernelChoice& choice = plan_.kernels.at(*workload.choice);
      workload.description = choice.name + " in " + choice.source.file;
    }
    workloads_ = start->workloads;
  } else if (auto* const seen = std::get_if<TrialResult>(&record)) {
    const auto workload = std::ranges::find(workloads_, seen->workload, &WorkloadInfo::name);
    if (workload != workloads_.end() && workload->choice && made_up_.contains(*workload->choice))
      seen->made_up = made_up_.at(*workload->choice);
  } else if (const auto* const listing = std::get_if<KernelListing>(&record);
             listing && folder_ && listing->file.starts_with(folder_->path().native())) {
    record = Progress{"Importing"};
  }
}

}  // namespace syncscope
