#include "ui/pages/page_kinds.h"

#include <algorithm>
#include <array>

#include "ui/pages/device_page.h"
#include "ui/pages/pitfall_page.h"
#include "ui/pages/program_page.h"
#include "ui/pages/sweep_page.h"

namespace syncscope {
namespace {

template <class Kind>
Page* make_page(const PageKind& kind, Workbench& workbench) {
  return new Kind(kind, workbench);
}

constexpr std::array kPageKinds{
    PageKind{
        .task = Task::sweep,
        .question = "How long does a kernel take, and how wrong is a naive timer?",
        .description =
            "Times kernels over a range of sizes, with a host timer and with CUDA events.",
        .no_charts = "Press Run. The points appear here as they are measured.",
        .no_findings = "Findings will appear here, each with its cause and what to do about it.",
        .tab = "Sweep",
        .make = make_page<SweepPage>},
    PageKind{
        .task = Task::bandwidth,
        .question = "How fast are copies on this machine, and what limits them?",
        .description =
            "Times copies to, from and within the device, and checks its link to the host.",
        .no_charts = "Press Run. The points appear here as they are measured.",
        .no_findings = "Findings will appear here, each with its cause and what to do about it.",
        .tab = "Bandwidth",
        .make = make_page<SweepPage>,
        .measures_copies = true},
    PageKind{.task = Task::pitfalls,
             .description = "Reproduces common timing mistakes and races on this device.",
             .no_charts = "Press Run to measure the wrong way and the right way on this device.",
             .no_findings = "After a run, this says whether the mistake showed on your device.",
             .tab = "Pitfalls",
             .make = make_page<PitfallPage>},
    PageKind{.task = Task::audit,
             .question = "Are the timers in your program right?",
             .description =
                 "Runs your program unmodified, and compares its timers with what the GPU did.",
             .no_charts = "Enter a program, and press Run.",
             .no_findings = "Each wrong timer will appear here, with its source line.",
             .tab = "Program",
             .make = make_page<ProgramPage>},
    PageKind{
        .task = Task::profile,
        .question = "Where does your program's time go?",
        .description = "Runs your program unmodified, and shows its steps, where its GPU time "
                       "goes, and why its GPU is idle.",
        .no_charts = "Enter a program, and press Run.",
        .no_findings = "What the program could gain will appear here, each with its source line."},
    PageKind{.task = Task::calibration,
             .question = "How accurate is each timer on this device?",
             .description =
                 "Times a kernel of known duration with every timer, and shows each timer's error.",
             .no_charts = "Press Run to test every timer on kernels of known duration.",
             .no_findings = "The findings of the calibration will appear here.",
             .tab = "Device",
             .make = make_page<DevicePage>}};

}  // namespace

std::span<const PageKind> page_kinds() { return kPageKinds; }

const PageKind& page_kind_of(Task task) {
  const auto* const found = std::ranges::find(kPageKinds, task, &PageKind::task);
  return found != kPageKinds.end() ? *found : kPageKinds.front();
}

}  // namespace syncscope
