#include "core/model/format.h"
#include "core/model/kernel_names.h"
#include "core/model/names.h"
#include "core/model/symbols.h"
#include "core/sources/capture/capture_choices.h"
#include "core/sources/capture/edit_workload.h"
#include "core/sources/source_files.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

using PlannedCaptures = std::vector<std::shared_ptr<PlannedCapture>>;

std::string captured_kernel(const CaptureFile& file) {
  return demangled(file.launch().symbol.c_str());
}

void validate_captured(const KernelChoice& choice) {
  if (!choice.sizes.empty()) throw InputError("sizes: a captured launch has its own.");
  if (choice.is_call || is_python(choice))
    throw InputError("call: a capture holds one kernel's launch, so only a kernel can run on it.");
  if (!choice.reference.empty())
    throw InputError("reference: an edit is checked against its capture's outputs.");
  if (!choice.capture.empty() && (choice.from_main || is_capture_file(choice.source.file)))
    throw InputError("capture: only a kernel of a .cu file can run on one.");
  if (choice.capture.empty() && (sets_launch_shape(choice) || !choice.arguments.empty()))
    throw InputError("A captured launch is timed as it was. To change it, add its .cu file.");
}

double declared_count(const std::string& text, const char* field) {
  return trimmed(text).empty() ? 0 : Expression(text, field, {}).whole({}, 0, 1e30);
}

/// Makes a plan's captures and their edits into workloads.
class CaptureLoader {
 public:
  explicit CaptureLoader(const SourceContext& context)
      : context_(context), choices_(context.order.plan.kernels), named_(choices_) {}

  std::vector<PlannedWorkload> load() && {
    std::map<std::size_t, PlannedCaptures> by_choice;
    for (std::size_t i = 0; i < choices_.size(); ++i) {
      if (!uses_capture(choices_[i])) continue;
      validate_captured(choices_[i]);
      by_choice[i] = captures_of(choices_[i]);
    }
    name_captures();
    for (const auto& [index, captures] : by_choice) {
      for (const auto& capture : choices_[index].capture.empty() ? captures : PlannedCaptures())
        add_original(index, capture);
    }
    std::map<std::size_t, EditInstances> edits;
    for (const auto& [index, captures] : by_choice) {
      if (choices_[index].capture.empty()) continue;
      edits.try_emplace(index, choices_[index], *captures.front()->file, context_);
      named_[index].name = edits.at(index).name;
    }
    for (auto& [index, instances] : edits)
      add_edit(index, by_choice[index].front(), std::move(instances));
    return std::move(workloads_);
  }

 private:
  std::shared_ptr<PlannedCapture> open(const std::string& path) {
    const auto known = std::ranges::find_if(
        captures_, [&](const auto& capture) { return capture->file->path() == path; });
    if (known != captures_.end()) return *known;
    const auto& packed = context_.order.packed_captures;
    return captures_.emplace_back(
        std::make_shared<PlannedCapture>(PlannedCapture{std::make_shared<CaptureFile>(
            path, packed.contains(path) ? std::string_view(packed.at(path)) : "")}));
  }

  PlannedCaptures captures_of(const KernelChoice& choice) {
    const std::string& file = choice.capture.empty() ? choice.source.file : choice.capture;
    if (is_capture_file(file)) return {open(file)};
    const auto made = context_.order.captures_of_main.find(file);
    if (made == context_.order.captures_of_main.end())
      throw InputError("capture: it must be a .launch file, or a file that is run from its main.");
    std::vector<std::string> paths = made->second;
    std::vector<std::string> kernels;
    std::erase_if(paths, [&](const std::string& path) {
      const std::string kernel = captured_kernel(CaptureFile(path));
      kernels.push_back(short_name(kernel));
      // An edit may have another name, where only one launch is in question.
      return !choice.name.empty() && !is_kernel_named(choice.name, kernel) &&
             (choice.from_main || made->second.size() > 1);
    });
    if (paths.empty()) reject_name("kernel", choice.name, kernels);
    if (!choice.from_main && paths.size() > 1)
      throw InputError("kernel: the program launches " + format_list(kernels) + ". Name one.");
    PlannedCaptures captures;
    for (const std::string& path : paths) captures.push_back(open(path));
    return captures;
  }

  void name_captures() {
    std::map<std::string, int> uses;
    for (const auto& capture : captures_) {
      if (captures_.size() == 1) {
        const std::string name = short_name(captured_kernel(*capture->file));
        capture->title =
            fmt::format("{} ({})", name.size() > 32 ? template_name(name) : name, kCapturedName);
        continue;
      }
      const std::string stem = capture->file->path().stem();
      const int use = ++uses[stem];
      capture->title = capture->label = use > 1 ? fmt::format("{}-{}", stem, use) : stem;
    }
  }

  void add_original(std::size_t index, const std::shared_ptr<PlannedCapture>& capture) {
    if (originals_.contains(capture.get())) return;
    const KernelChoice& choice = choices_[index];
    if (!choice.title.empty()) capture->title = choice.title;
    const auto workload = std::make_shared<CaptureWorkload>(
        WorkloadInfo{
            .name = capture->label.empty() ? kCapturedName : capture->label + kCaptureExtension,
            .title = capture->title,
            .choice = index},
        choice, capture, shelf_);
    workload->count_as(
        {declared_count(choice.bytes, "bytes"), declared_count(choice.flops, "flops")});
    originals_[capture.get()] = workload;
    workloads_.push_back({workload, "", workload});
  }

  void add_edit(std::size_t index, const std::shared_ptr<PlannedCapture>& capture,
                EditInstances instances) {
    const KernelChoice& choice = choices_[index];
    capture->is_edited = true;
    std::vector<KernelChoice> rivals = named_;
    for (KernelChoice& rival : rivals) {
      if (rival.from_main) rival.name.clear();
    }
    const std::string name = distinct_name(index, rivals, context_.order.plan.workloads);
    const bool is_only = std::ranges::count(choices_, choice.capture, &KernelChoice::capture) == 1;
    WorkloadInfo info{.name = name,
                      .title = !choice.title.empty() ? choice.title
                               : is_only             ? std::string(bare_name(name))
                                                     : name,
                      .description = fmt::format("{} in {}", instances.name, choice.source.file),
                      .choice = index};
    const auto edit =
        std::make_shared<EditWorkload>(std::move(info), choice, capture, shelf_,
                                       std::move(instances), context_.device.multiprocessors);
    // They solve one problem, and only the edit has names for its sizes.
    if (const Work work = edit->declared_work();
        originals_.contains(capture.get()) && work.bytes + work.flops > 0)
      originals_[capture.get()]->count_as(work);
    workloads_.push_back({edit, "", edit});
  }

  const SourceContext& context_;
  const std::vector<KernelChoice>& choices_;
  std::vector<KernelChoice> named_;
  std::shared_ptr<CaptureShelf> shelf_ = std::make_shared<CaptureShelf>();
  PlannedCaptures captures_;
  std::map<const PlannedCapture*, std::shared_ptr<CaptureWorkload>> originals_;
  std::vector<PlannedWorkload> workloads_;
};

class CaptureSource : public UsersSource {
 public:
  std::vector<PlannedWorkload> load(const SourceContext& context) const override {
    return CaptureLoader(context).load();
  }

  void list(const SourceContext& context) const override {
    const auto& packed = context.order.packed_captures;
    for (const KernelSource& source : files_in(context.order.plan)) {
      const std::string& path = source.file;
      if (is_capture_file(path))
        context.emit(list_capture(CaptureFile(path, packed.contains(path) ? packed.at(path) : "")));
    }
  }

  void pack(Order& order) const override {
    for (KernelChoice& choice : order.plan.kernels) {
      if (!uses_capture(choice)) continue;
      choice = anchored_choice(choice, ".");
      if (!is_capture_file(choice.source.file)) order.files.merge(gather_sources(choice.source));
      for (const std::string& path : {choice.source.file, choice.capture}) {
        // One that is not here may be there, where a profile left it.
        if (is_capture_file(path) && std::filesystem::exists(path) &&
            !order.packed_captures.contains(path))
          order.packed_captures[path] = pack_capture(path);
      }
    }
  }

  void name_alone(const WorkloadInfo& workload, const Plan& whole, Plan& plan) const override {
    const std::size_t before = plan.kernels.size();
    UsersSource::name_alone(workload, whole, plan);
    if (plan.kernels.size() == before) return;
    // The other captures keep the workload's name as it was.
    const KernelChoice& own = whole.kernels[workload.choice.value_or(0)];
    for (const KernelChoice& other : whole.kernels) {
      if (&other != &own && uses_capture(other) && other.capture.empty())
        plan.kernels.push_back(other);
    }
  }

 private:
  bool takes(const KernelChoice& choice) const override { return uses_capture(choice); }
};

}  // namespace

const Source& capture_source() {
  static const CaptureSource source;
  return source;
}

}  // namespace syncscope
