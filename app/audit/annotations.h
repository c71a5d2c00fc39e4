#pragma once

#include <cstdint>

/// Finding a script's stack, module and operator costs many times as much as a launch. But steps
/// repeat, so launches are annotated only while they keep showing something new, and for as long
/// again. The analysis names the others from those.
namespace syncscope::recorder {

struct Annotation {
  std::uint32_t site = 0;
  std::uint32_t origin = 0;
  bool is_complete = false;
};

/// Needs an Entry.
void start_annotating();

/// For a call of a script that queues work. `what` stands for its kernel or its kind. Needs an
/// Entry.
Annotation annotate_launch(std::uint64_t what, bool follows_pause);

/// All launches into a graph are annotated, since the graph's own launches repeat them.
void count_graph_captures(int change);

}  // namespace syncscope::recorder
