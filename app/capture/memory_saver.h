#pragma once

#include <cuda.h>

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "app/capture/program_resources.h"
#include "core/io/capture_file.h"

namespace syncscope::capture {

/// Pinned memory of one context, with a chunk's room for each thread that saves.
struct Staging {
  /// The context is current. It frees the memory when it ends.
  Staging(CUcontext current, void (*on_new_thread)());
  CUcontext context;
  void (*start_thread)();
  std::size_t threads;
  char* memory = nullptr;
};

/// Saves the device memory that a launch can reach: what its arguments point into, what that points
/// into, and so on. Any aligned word counts as a pointer. It only reads that memory, and needs no
/// more of it. The GPU must be idle in its calls, which throw Refusal or InputError.
class MemorySaver {
 public:
  MemorySaver(MemoryMap map, const Staging& staging, CaptureWriter& file);

  void add_variable(const std::string& symbol, std::uint64_t address, Size size);
  /// False if it points at memory that cannot be saved.
  bool follow(std::uint64_t word);
  void save_before();
  std::vector<CapturedRegion> save_after();

  /// The kinds of memory that something pointed at, and that cannot be saved.
  const std::set<std::string>& unsaved() const { return unsaved_; }

 private:
  struct Region {
    CapturedRegion saved;
    std::vector<std::size_t> hashes;  ///< Of each chunk, before the launch. Empty until then.
  };
  using ChunkWork =
      std::function<void(Region&, Size index, std::string_view bytes, std::size_t thread)>;

  bool is_saved(std::uint64_t address) const;
  void for_each_chunk(const std::vector<Region*>& regions, const ChunkWork& work) const;

  MemoryMap map_;
  const Staging& staging_;
  CaptureWriter& file_;
  int gpu_ = 0;
  std::map<std::uint64_t, Region> regions_;
  std::set<std::string> unsaved_;
};

}  // namespace syncscope::capture
