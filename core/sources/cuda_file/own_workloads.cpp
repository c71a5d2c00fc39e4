#include "core/sources/cuda_file/own_workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/model/errors.h"
#include "core/sources/cuda_file/cpp_text.h"
#include "core/sources/cuda_file/launch_guess.h"

namespace syncscope {
namespace {

struct FoundKernel {
  const KernelChoice& choice;
  std::shared_ptr<const CompiledFile> file;
  const KernelInfo& kernel;
};

std::vector<FoundKernel> compile_and_find(const Order& order, const DeviceInfo& device,
                                          const std::stop_token& stop) {
  const std::vector<KernelChoice>& choices = order.plan.kernels;
  std::vector<FoundKernel> found;
  for (const KernelChoice& choice : choices) {
    const auto earlier = std::ranges::find_if(
        found, [&](const FoundKernel& other) { return other.choice.source == choice.source; });
    const auto file = earlier != found.end()
                          ? earlier->file
                          : std::make_shared<const CompiledFile>(compile_kernels(
                                choice.source, instances_asked_of(choice.source, choices),
                                device.architecture, order.files, stop));
    found.push_back({choice, file, find_kernel(file->listing, choice.name)});
    check_choice(choice, found.back().kernel);
  }
  return found;
}

std::string file_name_of(const KernelChoice& choice) {
  return std::filesystem::path(choice.source.file).filename();
}

std::string distinct_name(const FoundKernel& one, const std::vector<FoundKernel>& all,
                          const Plan& plan) {
  const std::string& name = one.kernel.name;
  bool needs_file = std::ranges::count(plan.workloads, name, &WorkloadChoice::name) > 0;
  int twins_before = 0;
  for (const FoundKernel& other : all) {
    if (other.kernel.name != name) continue;
    const bool shares_file = file_name_of(other.choice) == file_name_of(one.choice);
    needs_file = needs_file || !shares_file;
    twins_before += shares_file && &other < &one ? 1 : 0;
  }
  return (needs_file ? file_name_of(one.choice) + ":" : "") + name +
         (twins_before > 0 ? fmt::format(" #{}", twins_before + 1) : "");
}

void link_reference(OwnWorkload& workload, const OwnWorkloads& all) {
  const std::string& wanted = workload.given().reference;
  std::vector<std::string> others;
  for (const auto& other : all) {
    const bool is_meant = other->info().name == wanted || other->kernel().name == wanted ||
                          is_referred_to(other->given(), wanted);
    if (other.get() == &workload) continue;
    others.push_back(other->info().name);
    if (!is_meant) continue;
    for (const OwnWorkload* next = other.get(); next; next = next->reference()) {
      if (next == &workload)
        throw InputError("reference: kernels refer to each other in a circle.");
    }
    return workload.compare_with(*other);
  }
  if (others.empty()) throw InputError("reference: it must name another kernel of the plan.");
  reject_name("reference", wanted, others);
}

}  // namespace

bool is_referred_to(const KernelChoice& kernel, std::string_view reference) {
  const std::string wanted = without_spaces(reference);
  // A plan's files have become absolute by now, and its references have not.
  std::string tail = std::filesystem::path(reference).lexically_normal();
  while (tail.starts_with("../")) tail.erase(0, 3);
  if (kernel.source.file.ends_with("/" + tail)) return true;
  return std::ranges::any_of(
      std::array{kernel.name, kernel.source.file, file_name_of(kernel) + ":" + kernel.name},
      [&](const std::string& spelling) { return without_spaces(spelling) == wanted; });
}

OwnWorkloads build_own_workloads(const Order& order, const DeviceInfo& device,
                                 const std::stop_token& stop) {
  const std::vector<FoundKernel> found = compile_and_find(order, device, stop);
  OwnWorkloads workloads;
  for (const FoundKernel& one : found) {
    workloads.push_back(std::make_unique<OwnWorkload>(distinct_name(one, found, order.plan),
                                                      one.choice, one.file, one.kernel));
  }
  for (const auto& workload : workloads) {
    if (!workload->given().reference.empty()) link_reference(*workload, workloads);
  }
  return workloads;
}

}  // namespace syncscope
