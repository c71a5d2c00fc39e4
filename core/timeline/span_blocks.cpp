// A block is one Zstandard frame. It holds the count of its spans, and then five columns of LEB128
// numbers: labels, starts, lengths, overlaps and amounts. The arithmetic wraps around.

#include "core/timeline/span_blocks.h"

#include <zstd.h>

#include <array>

#include "core/model/errors.h"

namespace syncscope::trace {
namespace {

constexpr std::size_t kColumns = 5;
constexpr std::size_t kLongestNumber = 10;
/// Keeps sums and differences of a few times in range.
constexpr std::uint64_t kTimeLimit = std::uint64_t{1} << 58;

/// It has room for so many numbers, and checks none.
class NumberWriter {
 public:
  explicit NumberWriter(std::size_t count)
      : bytes_(std::make_unique_for_overwrite<std::uint8_t[]>(count * kLongestNumber)),
        end_(bytes_.get()) {}

  void put(std::uint64_t number) {
    std::uint8_t* at = end_;
    for (; number >= 0x80; number >>= 7) *at++ = static_cast<std::uint8_t>(number | 0x80);
    *at = static_cast<std::uint8_t>(number);
    end_ = at + 1;
  }
  const std::uint8_t* data() const { return bytes_.get(); }
  std::size_t size() const { return static_cast<std::size_t>(end_ - data()); }

 private:
  std::unique_ptr<std::uint8_t[]> bytes_;
  std::uint8_t* end_;
};

/// The sign goes into the lowest bit, so that a small step back is short too.
constexpr std::uint64_t zigzag(std::uint64_t difference) {
  return difference << 1 ^ (0 - (difference >> 63));
}
constexpr std::uint64_t unzigzag(std::uint64_t number) { return number >> 1 ^ (0 - (number & 1)); }
constexpr std::uint64_t bits_of(Time time) { return static_cast<std::uint64_t>(time.count()); }
constexpr Time time_of_bits(std::uint64_t bits) { return Time{static_cast<std::int64_t>(bits)}; }

class NumberReader {
 public:
  explicit NumberReader(std::string_view bytes) : at_(bytes.data()), end_(at_ + bytes.size()) {}

  std::uint64_t next() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; at_ != end_ && shift < 64; shift += 7) {
      const auto byte = static_cast<std::uint8_t>(*at_++);
      number |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return number;
    }
    reject_timeline();
  }

 private:
  const char* at_;
  const char* end_;
};

/// Each column ends one of Zstandard's own blocks, and so gets its own code tables.
std::string compressed_columns(const std::vector<NumberWriter>& columns) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  std::size_t size = 0;
  for (const NumberWriter& column : columns) size += column.size();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setPledgedSrcSize(context.get(), size);
  std::string bytes(ZSTD_compressBound(size) + 64 * kColumns, '\0');
  ZSTD_outBuffer out{bytes.data(), bytes.size(), 0};
  for (const NumberWriter& column : columns) {
    ZSTD_inBuffer in{column.data(), column.size(), 0};
    if (ZSTD_compressStream2(context.get(), &out, &in,
                             &column == &columns.back() ? ZSTD_e_end : ZSTD_e_flush) != 0)
      throw std::bad_alloc();
  }
  return bytes.substr(0, out.pos);
}

}  // namespace

void reject_timeline() { throw InputError("The timeline in this recording is damaged."); }

SpanBlock pack_spans(std::span<const PackedSpan> spans) {
  std::vector<NumberWriter> columns;
  columns.reserve(kColumns);
  while (columns.size() < kColumns) columns.emplace_back(spans.size() + 1);
  columns[0].put(spans.size());
  std::array<std::uint64_t, 2> ends{};
  std::uint64_t amount = 0;
  for (const PackedSpan& span : spans) {
    const unsigned side = span.is_on_gpu ? 1 : 0;
    columns[0].put(std::uint64_t{span.label} << 1 | side);
    columns[1].put(zigzag(bits_of(span.start) - std::exchange(ends[side], bits_of(span.end))));
    columns[2].put(bits_of(span.length()));
    columns[3].put(bits_of(span.overlap));
    columns[4].put(span.amount == 0 ? 0
                                    : 1 + zigzag(span.amount - std::exchange(amount, span.amount)));
  }
  return {std::make_shared<const std::string>(compressed_columns(columns))};
}

void unpack_spans(const SpanBlock& block, std::size_t labels, std::vector<PackedSpan>& spans) {
  const std::string& bytes = *block.bytes;
  const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  if (size > kMostSpansInBlock * kColumns * kLongestNumber) reject_timeline();
  std::string columns(size, '\0');
  if (ZSTD_decompress(columns.data(), size, bytes.data(), bytes.size()) != size) reject_timeline();

  NumberReader numbers(columns);
  const std::uint64_t count = numbers.next();
  if (count > std::min<std::uint64_t>(kMostSpansInBlock, size / kColumns)) reject_timeline();
  spans.resize(count);
  for (PackedSpan& span : spans) {
    const std::uint64_t tag = numbers.next();
    if (tag >> 1 >= labels) reject_timeline();
    span.label = static_cast<std::uint32_t>(tag >> 1);
    span.is_on_gpu = (tag & 1) != 0;
  }
  for (PackedSpan& span : spans) span.start = time_of_bits(unzigzag(numbers.next()));
  std::array<std::uint64_t, 2> ends{};
  for (PackedSpan& span : spans) {
    std::uint64_t& end = ends[span.is_on_gpu ? 1 : 0];
    const std::uint64_t start = end + bits_of(span.start);
    const std::uint64_t length = numbers.next();
    if (start + kTimeLimit >= 2 * kTimeLimit || length >= kTimeLimit) reject_timeline();
    span.start = time_of_bits(start);
    span.end = time_of_bits(end = start + length);
  }
  for (PackedSpan& span : spans)
    span.overlap = time_of_bits(std::min(numbers.next(), bits_of(span.length())));
  std::uint64_t amount = 0;
  for (PackedSpan& span : spans) {
    const std::uint64_t number = numbers.next();
    span.amount = number == 0 ? 0 : amount += unzigzag(number - 1);
  }
}

}  // namespace syncscope::trace
