#include "core/trace/trace_records.h"

#include <fmt/format.h>

#include "core/model/errors.h"

namespace syncscope::trace {

void reject_trace(std::string_view problem) {
  throw InputError(fmt::format("The trace cannot be read: {}.", problem));
}

TraceChunks::TraceChunks(std::unique_ptr<std::istream> file) : file_(std::move(file)) {
  look_again();
}

void TraceChunks::look_again() {
  file_->clear();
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
    const auto [known, is_new] = by_offset_.try_emplace(at, heads_.size());
    if (is_new) offsets_.push_back(at + static_cast<std::streamoff>(sizeof(head)));
    (is_new ? heads_.emplace_back() : heads_[known->second]) = head;
    at += head.size;
  }
  file_->clear();
}

std::string_view TraceChunks::read(std::size_t chunk, std::size_t from, std::size_t to) {
  buffer_.resize(to - from);
  require_of_trace(!file_->seekg(offsets_[chunk] + static_cast<std::streamoff>(from))
                        .read(buffer_.data(), std::ssize(buffer_))
                        .fail(),
                   "a chunk is cut short");
  return buffer_;
}

}  // namespace syncscope::trace
