#include "core/trace/trace_records.h"

#include <fmt/format.h>

#include "core/model/errors.h"

namespace syncscope::trace {

void reject_trace(std::string_view problem) {
  throw InputError(fmt::format("The trace cannot be read: {}.", problem));
}

TraceChunks::TraceChunks(std::unique_ptr<std::istream> file) : file_(std::move(file)) {
  const std::streamoff size = file_->seekg(0, std::ios::end).tellg();
  require_of_trace(size >= 0, "its file does not open");
  wire::ChunkHead head;
  for (std::streamoff at = 0;
       file_->seekg(at).read(reinterpret_cast<char*>(&head), sizeof(head));) {
    // Zeros are a chunk that was claimed just as the process ended.
    if (head.magic == 0) {
      at += wire::kChunkAlignment;
      continue;
    }
    require_of_trace(head.magic == wire::kMagic, "it is not from this version's library");
    require_of_trace(head.used >= sizeof(head) && head.used <= head.size && head.used <= size - at,
                     "a chunk has a wrong size");
    heads_.push_back(head);
    offsets_.push_back(at + static_cast<std::streamoff>(sizeof(head)));
    at += head.size;
  }
  file_->clear();
}

std::string_view TraceChunks::read(std::size_t chunk) {
  buffer_.resize(heads_[chunk].used - sizeof(wire::ChunkHead));
  require_of_trace(!file_->seekg(offsets_[chunk]).read(buffer_.data(), std::ssize(buffer_)).fail(),
                   "a chunk is cut short");
  return buffer_;
}

}  // namespace syncscope::trace
