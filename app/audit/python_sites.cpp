#include "app/audit/python_sites.h"

#include <pthread.h>

#include <atomic>
#include <map>
#include <unordered_map>
#include <vector>

#include "app/audit/python_subtractions.h"
#include "app/audit/torch_modules.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constexpr std::size_t kMostScriptSites = 1 << 16;
/// Enough for a timer. A launch lies much deeper inside its framework.
constexpr std::size_t kFewScriptFrames = 12;

/// Guarded by the interpreter's lock.
class ScriptSites {
 public:
  const PythonApi api{};
  const pthread_t main_thread = pthread_self();
  std::atomic<bool> is_asked = false;

  /// It may also name the module that is running there.
  Site* from(PythonObject* frame, std::size_t deepest, std::uint32_t* module = nullptr) {
    if (std::exchange(generation_, file_generation()) != file_generation()) {
      sites_.clear();
      codes_.clear();
    }
    std::vector<PythonObject*> frames;
    std::vector<PythonObject*> module_calls;
    Key key;
    api.hold(frame);
    while (frame && frame != api.none && frames.size() < deepest) {
      frames.push_back(frame);
      key.emplace_back(&code_of(frame), number(frame, instruction_));
      if (key.back().first->calls_module) module_calls.push_back(frame);
      frame = api.attribute(frame, back_);
    }
    auto known = sites_.find(key);
    if (known == sites_.end() && sites_.size() < kMostScriptSites && !key.empty())
      known = sites_.emplace(key, Site{write_frames(frames, key)}).first;
    if (module) *module = shared_name(module_path(api, module_calls));
    for (PythonObject* held : frames) api.release(held);
    api.release(frame);
    api.clear_error();
    return known == sites_.end() ? nullptr : &known->second;
  }

  Site* of_call(PythonObject* frame, std::uint32_t* module = nullptr) {
    return from(
        frame, request().is_profile || request().finds_races ? wire::kMostFrames : kFewScriptFrames,
        module);
  }

 private:
  struct Code {
    std::uint32_t file = 0;
    std::uint32_t function = 0;
    bool calls_module = false;
  };
  using Key = std::vector<std::pair<const Code*, long>>;

  long number(PythonObject* frame, PythonObject* name) const {
    return std::max(Reference(api, api.attribute(frame, name)).number(), 0L);
  }

  const Code& code_of(PythonObject* frame) {
    const Reference code(api, api.attribute(frame, code_));
    const auto [known, is_new] = codes_.try_emplace(code.get());
    if (!is_new) return known->second;
    // So that its address is not used again.
    api.hold(code.get());
    keep_subtractions_generic(api, code.get());
    const std::string function = code.attribute(function_).text();
    return known->second = {write_name(code.attribute(file_).text()), write_name(function),
                            function == kModuleCall};
  }

  std::uint32_t write_frames(const std::vector<PythonObject*>& frames, const Key& key) const {
    std::vector<wire::Frame> written;
    written.reserve(frames.size());
    for (const auto& [code, instruction] : key) {
      written.push_back({static_cast<std::uint64_t>(instruction), code->file, code->function,
                         static_cast<std::uint64_t>(number(frames[written.size()], line_))});
    }
    const std::uint32_t id = new_id();
    write_record({.type = wire::Type::site, .id = id}, written.data(),
                 written.size() * sizeof(wire::Frame));
    return id;
  }

  PythonObject* name(const char* text) const { return api.is_whole ? api.intern(text) : nullptr; }

  PythonObject* code_ = name("f_code");
  PythonObject* back_ = name("f_back");
  PythonObject* instruction_ = name("f_lasti");
  PythonObject* line_ = name("f_lineno");
  PythonObject* file_ = name("co_filename");
  PythonObject* function_ = name("co_name");
  std::uint32_t generation_ = 0;
  std::unordered_map<PythonObject*, Code> codes_;
  std::map<Key, Site> sites_;
};

// Never freed: the program's threads may run on while it exits.
constinit std::atomic<ScriptSites*> script_sites = nullptr;

int write_script_hint(void* /*unused*/) {
  ScriptSites& sites = *script_sites.load();
  sites.is_asked = false;
  const Entry entry;
  if (const Site* const site = entry ? sites.of_call(sites.api.current_frame()) : nullptr)
    write_record(head_of(wire::Type::hint, wire::Hint::script, site->id));
  return 0;
}

}  // namespace

const PythonApi& start_python() {
  if (!script_sites) script_sites = new ScriptSites;
  return script_sites.load()->api;
}

Site* script_site() {
  ScriptSites& sites = *script_sites.load();
  return sites.from(sites.api.current_frame(), kFewScriptFrames);
}

bool is_python_running() {
  const auto is_running = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "Py_IsInitialized"));
  return is_running && is_running() != 0;
}

bool runs_script() { return script_sites != nullptr; }

bool is_script_thread() {
  const ScriptSites* const sites = script_sites;
  return sites && sites->api.is_whole && sites->api.is_running() != 0 && sites->api.own_state();
}

ScriptLock::ScriptLock() {
  if (!is_script_thread()) return;
  const ScriptSites* const sites = script_sites;
  state_ = sites->api.take_lock();
  // Our own errors are cleared, and the program's must stay.
  is_usable_ = !sites->api.raised();
}

ScriptLock::~ScriptLock() {
  if (state_) script_sites.load()->api.return_lock(*state_);
}

ScriptPlace script_place_now() {
  const ScriptLock lock;
  ScriptPlace place;
  if (!lock) return place;
  ScriptSites& sites = *script_sites.load();
  if (const Site* const site =
          sites.of_call(sites.api.current_frame(), request().finds_races ? nullptr : &place.module))
    place.site = site->id;
  return place;
}

std::uint32_t script_site_of(pthread_t thread, std::size_t& thread_count) {
  ScriptSites& sites = *script_sites.load();
  const PythonApi& api = sites.api;
  const Reference frames = Reference::to(api, api.of_sys("_current_frames"))();
  if (frames.get()) thread_count = static_cast<std::size_t>(api.length(frames.get()));
  for (const pthread_t one : {thread, sites.main_thread}) {
    const Reference frame = frames[Reference(api, api.from_unsigned(one)).get()];
    if (const Site* const site = sites.of_call(frame.get())) return site->id;
  }
  return 0;
}

bool ask_for_script_site() {
  ScriptSites* const sites = script_sites;
  // Only the main thread runs such requests.
  if (!sites || !sites->api.is_whole || pthread_equal(pthread_self(), sites->main_thread) == 0)
    return false;
  if (sites->api.is_running() == 0) return false;
  if (sites->is_asked.exchange(true) || sites->api.call_soon(write_script_hint, nullptr) == 0)
    return true;
  sites->is_asked = false;
  return false;
}

}  // namespace syncscope::recorder
