#pragma once

#include <cuda.h>

#include <cstdint>

// Numbers the program's streams, whose handles are used again. All of this needs an Entry.
namespace syncscope::recorder {

struct KnownStream {
  std::uint32_t id = 0;
  bool is_gated = false;    ///< It has waited for something unseen, so its order is unknown.
  std::uint64_t graph = 0;  ///< That it is being captured into.
};

/// `stream` is never null: the caller knows which default stream is meant.
KnownStream known_stream(CUcontext context, CUstream stream, bool gates = false);

/// Its flags cannot be asked for later, since that would break a capture.
void note_new_stream(CUcontext context, CUstream stream, unsigned flags);
void forget_streams_of(CUcontext context);

}  // namespace syncscope::recorder
