#include "app/python/syncscope.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <stop_token>
#include <thread>

#include "app/python/callers_context.h"
#include "app/python/foreign_interpreter.h"
#include "app/python/forms.h"
#include "core/engine/child_run.h"
#include "core/engine/run_plan.h"
#include "core/findings/make_finding.h"
#include "core/findings/run_kinds.h"
#include "core/io/document.h"
#include "core/io/json_report.h"
#include "core/io/output_guard.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"
#include "core/os/files.h"
#include "core/report/compare_recordings.h"
#include "core/timers/recent_calibration.h"
#include "kernels/system_backend.h"

namespace syncscope {
namespace {

char* reply_with(const std::function<Json()>& work) noexcept {
  Json reply;
  try {
    reply = work();
  } catch (const InputError& error) {
    reply = {{"error", error.what()}, {"is_input", true}};
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  return strdup(format_json(reply, Layout::one_line).c_str());
}

Run run_for_caller(Plan plan, const syncscope_host& host) {
  const CallersContext context;
  if (const auto gpu = context.current_gpu(); gpu > 0 && plan.device.empty())
    plan.device = fmt::format("cuda:{}", gpu.value_or(0));
  ForeignInterpreter python(host);
  SystemBackend backend({}, &python);
  std::stop_source stop;
  Run run;
  // The package lets one thread measure at a time.
  static RecentCalibration recent;
  const auto began = RecentCalibration::Clock::now();
  run_plan(backend, {.plan = plan, .calibration = recent.of(plan.device, began)}, stop.get_token(),
           [&, caller = std::this_thread::get_id()](Record record) {
             const auto* const survey = std::get_if<Survey>(&record);
             if (survey && plan.device.empty() &&
                 std::ranges::none_of(survey->devices, &DeviceInfo::is_gpu))
               run.apply(make_finding(kCallablesTimedWithoutGpu, "notice"_is(survey->notice)));
             if (const auto* const progress = std::get_if<Progress>(&record);
                 progress && std::this_thread::get_id() == caller) {
               try {
                 python.ask({{"ask", "progress"}, {"text", format_progress(*progress)}});
               } catch (const PointError&) {
                 stop.request_stop();
               }
             }
             run.apply(std::move(record));
           });
  if (run.calibration) recent.keep(plan.device, *run.calibration, began);
  if (!run.points.empty()) return run;
  if (run.finish.outcome == Outcome::rejected) throw InputError(run.finish.error);
  if (!run.finish.error.empty()) throw std::runtime_error(run.finish.error);
  return run;
}

}  // namespace
}  // namespace syncscope

using namespace syncscope;

char* syncscope_run(const char* plan, const syncscope_host* host) {
  return reply_with([&] {
    return Json{{"recording", format_recording({{run_for_caller(parse_plan(plan), *host)}})}};
  });
}

char* syncscope_serve(const syncscope_host* host) {
  return reply_with([&] {
    ForeignInterpreter python(*host);
    SystemBackend backend({}, &python);
    serve_order(backend, [] { return 0; });
    return Json::object();
  });
}

char* syncscope_render(const char* recording, const char* form) {
  return reply_with([&] { return Json{{"value", in_form(parse_recording(recording), form)}}; });
}

char* syncscope_save(const char* recording, const char* path) {
  return reply_with([&] {
    require_harmless({{path, true}}, {});
    write_file(path, recording);
    return Json::object();
  });
}

char* syncscope_compare(const char* request) {
  return reply_with([&] {
    const Json asked = parse_json(request);
    const auto side = [&](const char* name) {
      const Json& one = asked.at(name);
      return one.contains("path") ? open_recording(one.at("path").get<std::string>())
                                  : parse_recording(one.at("recording").get<std::string>());
    };
    const Comparison comparison = compare_recordings(
        side("old"), side("new"), value_as<double>("threshold", asked.at("threshold")),
        asked.at("pairs").get<std::vector<std::string>>(),
        {value_as<bool>("strict", asked.at("strict")),
         value_as<bool>("allow_missing", asked.at("allow_missing"))});
    Json reply = Json::parse(format_json_report(comparison));
    reply["text"] = format_text(report_of(comparison), Detail::full);
    return reply;
  });
}

void syncscope_free(char* reply) { std::free(reply); }
