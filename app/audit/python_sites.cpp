#include "app/audit/python_sites.h"

#include <pthread.h>

#include <atomic>
#include <map>
#include <vector>

#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

constexpr std::size_t kMostScriptFrames = 12;
constexpr std::size_t kMostScriptSites = 1 << 14;

/// Guarded by the interpreter's lock.
class ScriptSites {
 public:
  const PythonApi api{};
  const pthread_t main_thread = pthread_self();
  std::atomic<bool> is_asked = false;

  Site* current() {
    if (generation_ != file_generation()) sites_.clear();
    generation_ = file_generation();
    std::vector<PythonObject*> frames;
    Key key;
    PythonObject* frame = api.current_frame();
    if (frame) api.hold(frame);
    while (frame && frame != api.none && frames.size() < kMostScriptFrames) {
      frames.push_back(frame);
      key.emplace_back(api.attribute(frame, code_), number(frame, instruction_));
      frame = api.attribute(frame, back_);
    }
    auto known = sites_.find(key);
    const bool is_new = known == sites_.end() && sites_.size() < kMostScriptSites;
    if (is_new) known = sites_.emplace(key, Site{write_frames(frames, key)}).first;
    // A new key keeps its code objects, so that their addresses are not used again.
    for (const auto& [code, instruction] : key) api.release(is_new ? nullptr : code);
    for (PythonObject* held : frames) api.release(held);
    api.release(frame);
    api.clear_error();
    return known == sites_.end() ? nullptr : &known->second;
  }

 private:
  using Key = std::vector<std::pair<PythonObject*, long>>;

  long number(PythonObject* object, PythonObject* name) const {
    PythonObject* const value = api.attribute(object, name);
    const long result = value ? api.to_long(value) : 0;
    api.release(value);
    return result < 0 ? 0 : result;
  }

  std::uint32_t write_text(PythonObject* object, PythonObject* name) const {
    PythonObject* const text = object ? api.attribute(object, name) : nullptr;
    PythonObject* const bytes = text ? api.path_bytes(text) : nullptr;
    const std::uint32_t id = write_name(bytes ? api.bytes_text(bytes) : "?");
    api.release(bytes);
    api.release(text);
    return id;
  }

  std::uint32_t write_frames(const std::vector<PythonObject*>& frames, const Key& key) const {
    std::array<wire::Frame, kMostScriptFrames> written{};
    for (std::size_t i = 0; i < frames.size(); ++i) {
      written[i] = {static_cast<std::uint64_t>(key[i].second), write_text(key[i].first, file_),
                    write_text(key[i].first, function_),
                    static_cast<std::uint64_t>(number(frames[i], line_))};
    }
    const std::uint32_t id = new_id();
    write_record({.type = wire::Type::site, .id = id}, written.data(),
                 frames.size() * sizeof(wire::Frame));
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
  std::map<Key, Site> sites_;
};

// Never freed: the program's threads may run on while it exits.
constinit std::atomic<ScriptSites*> script_sites = nullptr;

int write_script_hint(void* /*unused*/) {
  script_sites.load()->is_asked = false;
  const Entry entry;
  if (const Site* const site = entry ? script_site() : nullptr)
    write_record(head_of(wire::Type::hint, wire::Hint::script, site->id));
  return 0;
}

}  // namespace

const PythonApi& start_python() {
  if (!script_sites) script_sites = new ScriptSites;
  return script_sites.load()->api;
}

Site* script_site() { return script_sites.load()->current(); }

bool is_python_running() {
  const auto is_running = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "Py_IsInitialized"));
  return is_running && is_running() != 0;
}

bool runs_script() { return script_sites != nullptr; }

Site* script_site_now() {
  ScriptSites* const sites = script_sites;
  if (!sites || !sites->api.is_whole || sites->api.is_running() == 0 || !sites->api.own_state())
    return nullptr;
  const int state = sites->api.take_lock();
  // Finding a site clears errors, and one that is on its way up must stay.
  Site* const site =
      !sites->api.raised() && sites->api.current_frame() ? sites->current() : nullptr;
  sites->api.return_lock(state);
  return site;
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
