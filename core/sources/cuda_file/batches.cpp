#include "core/sources/cuda_file/batches.h"

#include <algorithm>
#include <exception>
#include <mutex>

#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/os/parallel.h"
#include "core/os/process.h"

namespace syncscope {
namespace {

constexpr std::size_t kLargestBatch = 32;

struct Batch {
  Unit* unit = nullptr;
  std::vector<std::string> instances;
  std::shared_ptr<const CompiledFile> result;
  std::string messages;
};

void compile_batch(Batch& batch, const std::stop_token& stop) {
  Compilation compilation = batch.unit->compilation;
  compilation.instances = batch.instances;
  std::erase(compilation.instances, "");
  CompiledFile compiled;
  try {
    CompilerOutput output = run_nvcc(compilation, stop);
    compiled = {read_listing(output, compilation.instances), std::move(output.cubin),
                stamps_of(output.headers, *compilation.texts)};
  } catch (const CompileError& error) {
    compiled.error = error.what();
    batch.messages = error.messages;
  }
  compiled.listing.file = compilation.source.file;
  compiled.listing.fingerprint = batch.unit->fingerprint;
  batch.result = std::make_shared<const CompiledFile>(std::move(compiled));
}

void add_batches(std::vector<Batch>& batches, Unit& unit, const std::vector<std::string>& instances,
                 std::size_t size) {
  for (std::size_t i = 0; i < instances.size(); ++i) {
    if (i % size == 0) batches.push_back({&unit});
    batches.back().instances.push_back(instances[i]);
  }
}

/// The front end names an instance by its line in the wrapper, and ptxas by its symbol.
std::vector<std::string> instances_named_in_errors(const Batch& batch) {
  std::string blame;
  for (const std::string_view line : split(batch.messages, '\n')) {
    if (line.find("the instance ") != std::string_view::npos) blame += without_spaces(line);
    if (line.find("error") == std::string_view::npos) continue;
    for (const std::string_view word : words_in(line))
      blame += without_spaces(demangle_symbol(std::string(word)).name);
  }
  std::vector<std::string> suspects = batch.instances;
  std::erase_if(suspects, [&](const std::string& instance) {
    return blame.find(without_spaces(instance)) == std::string::npos;
  });
  return suspects;
}

class BatchCompiler {
 public:
  BatchCompiler(const std::stop_token& stop, const std::function<void(std::size_t)>& on_progress)
      : pass_on_(stop, [this] { halt_.request_stop(); }), on_progress_(on_progress) {}

  void run(std::vector<Unit>& units) {
    std::size_t missing = 0;
    for (const Unit& unit : units) missing += missing_of(unit).size();
    const std::size_t size =
        std::clamp<std::size_t>((missing + cores_ - 1) / cores_, 1, kLargestBatch);
    std::vector<Batch> batches;
    for (Unit& unit : units) {
      std::vector<std::string> instances = missing_of(unit);
      if (std::erase(instances, "") > 0) batches.push_back({&unit, {""}});
      // A function adds next to nothing to its file's time.
      add_batches(batches, unit, instances, unit.compilation.is_library ? kLargestBatch : size);
    }
    while (!batches.empty()) {
      compile_side_by_side(batches);
      std::vector<Batch> retries;
      for (const Batch& batch : batches) {
        if (!is_final(batch)) add_retries(batch, retries);
      }
      batches = std::move(retries);
    }
  }

 private:
  static std::vector<std::string> missing_of(const Unit& unit) {
    std::vector<std::string> missing;
    for (const auto& [instance, file] : unit.instances) {
      if (!file) missing.push_back(instance);
    }
    return missing;
  }

  static bool is_final(const Batch& batch) {
    return batch.result->error.empty() || batch.instances.size() == 1;
  }

  void settle(const Batch& batch) {
    const std::lock_guard lock(mutex_);
    for (const std::string& instance : batch.instances)
      batch.unit->instances[instance] = batch.result;
    on_progress_(done_ += batch.instances.size());
  }

  void compile_side_by_side(std::vector<Batch>& batches) {
    std::exception_ptr failure;
    parallel_for(batches.size(), cores_, [&](std::size_t i, std::size_t) {
      try {
        compile_batch(batches[i], halt_.get_token());
        if (is_final(batches[i])) settle(batches[i]);
      } catch (...) {
        // The others then end with a stop, which is not the cause.
        const std::lock_guard lock(mutex_);
        if (!failure) failure = std::current_exception();
        halt_.request_stop();
      }
    });
    if (failure) std::rethrow_exception(failure);
  }

  /// The messages only suggest how to split a batch: an instance fails when it fails alone.
  void add_retries(const Batch& batch, std::vector<Batch>& retries) {
    const std::vector<std::string> suspects = instances_named_in_errors(batch);
    if (suspects.empty()) {
      auto [plain, is_new] = plain_.try_emplace(batch.unit, Batch{batch.unit});
      if (is_new) compile_batch(plain->second, halt_.get_token());
      if (!plain->second.result->error.empty())
        return settle({batch.unit, batch.instances, plain->second.result});
      return add_batches(retries, *batch.unit, batch.instances, (batch.instances.size() + 1) / 2);
    }
    std::vector<std::string> others = batch.instances;
    std::erase_if(others, [&](const std::string& instance) {
      return std::ranges::count(suspects, instance) > 0;
    });
    add_batches(retries, *batch.unit, others, kLargestBatch);
    add_batches(retries, *batch.unit, suspects, 1);
  }

  const std::size_t cores_ = std::min<std::size_t>(usable_cores(), 32);
  std::stop_source halt_;
  std::stop_callback<std::function<void()>> pass_on_;
  const std::function<void(std::size_t)>& on_progress_;
  std::mutex mutex_;
  std::size_t done_ = 0;
  std::map<const Unit*, Batch> plain_;  ///< Whether the file fails with no instances too.
};

}  // namespace

void compile_in_batches(std::vector<Unit>& units, const std::stop_token& stop,
                        const std::function<void(std::size_t)>& on_progress) {
  BatchCompiler(stop, on_progress).run(units);
}

}  // namespace syncscope
