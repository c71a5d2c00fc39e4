#include "core/engine/run_plan.h"

#include <array>
#include <ctime>

#include "core/analysis/conclude.h"
#include "core/engine/main_captures.h"
#include "core/engine/runners.h"
#include "core/engine/source_excerpts.h"
#include "core/engine/tensor_modules.h"
#include "core/engine/user_code_run.h"
#include "core/sources/source.h"

namespace syncscope {
namespace {

std::string date_now() {
  const std::time_t now = std::time(nullptr);
  std::tm utc{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &utc))};
}

RunFinished build_and_run(Backend& backend, Order order, const std::stop_token& stop,
                          const Emit& emit) {
  const MainCaptures captures(backend, order, stop, emit);
  TensorModules modules(backend, order, stop, emit);
  RunFinished finish = run_user_code(backend, std::move(order), stop, [&](Record record) {
    modules.translate(record);
    emit(std::move(record));
  });
  if (finish.outcome == Outcome::rejected) return finish;
  for (const Finding& finding : captures.findings) {
    emit(finding);
    if (finish.error.empty()) finish.error = finding.observation;
  }
  if (finish.outcome == Outcome::completed && !finish.error.empty())
    finish.outcome = Outcome::failed;
  return finish;
}

RunFinished run_job(Backend& backend, const Order& order, const std::stop_token& stop,
                    const Emit& emit, const Run& run) {
  const Plan& plan = order.plan;
  const Runner& runner = runner_for(plan.task);
  if (!plan.explains && !plan.reads_counters)
    throw InputError("counters: it has no meaning without explain.");
  runner.validate(plan);
  if (runs_users_code(plan) && !plan.job().only_lists) {
    if (!plan.job().takes_users_code || !plan.pitfalls.empty())
      throw InputError("kernels: only a sweep or a timeline can have them.");
    if (!order.resume && !backend.interpreter()) return build_and_run(backend, order, stop, emit);
  }
  const auto began = std::chrono::steady_clock::now();
  backend.start_driver();
  const Startup startup{.driver = std::chrono::steady_clock::now() - began};
  Survey survey = backend.survey();
  if (plan.job().only_lists && plan.kernels.empty()) {
    for (DeviceInfo& device : survey.devices) backend.name_libraries(device);
  }
  emit(survey);
  RunStarted start{plan, survey.machine, choose_device(survey, plan.device), date_now()};
  return runner.run({backend, order, std::move(start), startup, stop, emit, run});
}

}  // namespace

void run_plan(Backend& backend, const Order& order, const std::stop_token& stop, const Emit& emit) {
  const auto began = std::chrono::steady_clock::now();
  Run run{.points = order.points};
  const Emit keep_and_emit = [&](Record record) {
    run.apply(record);
    // The analysis reads only summaries, so the samples need not be held twice.
    if (std::holds_alternative<Point>(record)) run.points.back().samples = std::vector<Duration>();
    emit(std::move(record));
  };
  const ExcerptReader sources(order);
  RunFinished finish;
  try {
    finish = run_job(backend, order, stop, keep_and_emit, run);
  } catch (const InputError& error) {
    // A rejected run is not kept, and one that has started may have results.
    finish = {run.start.date.empty() ? Outcome::rejected : Outcome::failed, error.what()};
  } catch (const PointError& error) {
    finish = error.status() == Status::cancelled ? RunFinished{Outcome::stopped}
                                                 : RunFinished{Outcome::failed, error.what()};
  } catch (const std::exception& error) {
    finish = {Outcome::failed, error.what()};
  }
  // A child that runs users' kernels may have seen only part of the run.
  if (!order.resume) {
    for (Finding& finding : derived_findings(run)) emit(std::move(finding));
    for (SourceExcerpt& excerpt : sources.excerpts_of(run)) emit(std::move(excerpt));
  }
  finish.wall_time = std::chrono::steady_clock::now() - began;
  emit(std::move(finish));
}

}  // namespace syncscope
