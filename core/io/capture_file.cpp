#include "core/io/capture_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <cstring>
#include <memory>

#include "core/io/base64.h"
#include "core/io/codec.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "core/os/process.h"
#include "core/os/temporary_folder.h"

namespace syncscope {
namespace {

/// The file starts with it. Its last byte is the format's version.
constexpr std::string_view kCaptureMagic = "SyncScope launch\n1";
constexpr Bytes kLargestIndex{256 * kMi};
constexpr Bytes kLargestCubin{kGi};
constexpr Size kLargestArguments = 64 * kKi;
constexpr Bytes kLargestSentCapture{kGi};

[[noreturn]] void fail_with_errno(const char* action, const std::filesystem::path& path) {
  throw InputError(fmt::format("Cannot {} {}: {}.", action, path.string(), std::strerror(errno)));
}

[[noreturn]] void reject_capture(const std::filesystem::path& path, std::string_view problem) {
  throw InputError(fmt::format("{}: it is damaged or incomplete: {}.", path.string(), problem));
}

/// The result holds until this thread compresses again.
std::string_view zstd_frame(std::string_view bytes, int level) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                                  ZSTD_freeCCtx);
  thread_local std::string frame;
  frame.resize(std::max(frame.size(), ZSTD_compressBound(bytes.size())));
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  const std::size_t length =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(length) != 0)
    throw InputError(fmt::format("Cannot compress: {}.", ZSTD_getErrorName(length)));
  return {frame.data(), length};
}

bool write_at(int file, std::string_view bytes, Size offset) {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(static_cast<Size>(std::max<ssize_t>(written, 0)));
    offset += static_cast<Size>(std::max<ssize_t>(written, 0));
  }
  return true;
}

bool read_at(int file, void* to, Size size, Size offset) {
  return pread(file, to, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size);
}

std::filesystem::path side_file(std::filesystem::path capture, Size side) {
  return capture += "." + std::to_string(side);
}

/// The end of a file: the offset, the length and the size of its index.
using Trailer = std::array<Size, 3>;

/// The index, and then where it lies.
bool write_index(int file, const CapturedLaunch& launch, Size offset) {
  const Compressed index(format_json(encode(launch), Layout::one_line));
  const Trailer where{offset, index.frame.size(), index.size};
  return write_at(file, index.frame, offset) &&
         write_at(file, {reinterpret_cast<const char*>(&where), sizeof where},
                  offset + index.frame.size());
}

bool are_extents(const std::vector<Size>& extents) {
  return extents.size() == 3 &&
         std::ranges::all_of(extents, [](Size one) { return one > 0 && one < Size{1} << 31; });
}

bool fit_region(const std::vector<CapturedChunk>& chunks, Size size) {
  Size next = 0;
  return std::ranges::all_of(chunks, [&](const CapturedChunk& chunk) {
    return chunk.index >= std::exchange(next, chunk.index + 1) &&
           chunk.index <= (size - 1) / kCaptureChunk &&
           chunk.bytes.size == std::min(kCaptureChunk, size - chunk.index * kCaptureChunk);
  });
}

/// Empty if all that the index says can be relied on.
std::string_view flaw_in(const CapturedLaunch& launch) {
  constexpr Size kLargestAddress = Size{1} << 57;
  if (!launch.refusal.empty()) return {};
  if (launch.symbol.empty() || launch.cubin.size == 0 || launch.cubin.size > kLargestCubin.count)
    return "it has no kernel";
  if (!are_extents(launch.grid) || !are_extents(launch.block) || !are_extents(launch.cluster))
    return "its launch configuration is impossible";
  if (launch.arguments.size > kLargestArguments ||
      std::ranges::any_of(launch.parameters, [&](const CapturedParameter& parameter) {
        return parameter.size == 0 ||
               capped_sum(parameter.offset, parameter.size) > launch.arguments.size;
      }))
    return "a parameter lies outside its arguments";
  if (launch.regions.size() > kMostCapturedRegions) return "it has too many allocations";
  for (Size free_from = 1; const CapturedRegion& region : launch.regions) {
    if (region.size == 0 || region.address < free_from ||
        capped_sum(region.address, region.size) > kLargestAddress)
      return "its allocations overlap";
    if (!fit_region(region.before, region.size) || !fit_region(region.after, region.size))
      return "some data lies outside its allocation";
    free_from = region.address + region.size;
  }
  return {};
}

int open_packed(std::string_view packed) {
  const std::string bytes = from_base64(packed);
  const int file = memfd_create("launch", MFD_CLOEXEC);
  if (write_at(file, bytes, 0)) return file;
  close(file);
  return -1;
}

}  // namespace

Compressed::Compressed(std::string_view bytes) : frame(zstd_frame(bytes, 1)), size(bytes.size()) {}

CaptureWriter::CaptureWriter(std::filesystem::path path, Bytes limit)
    : path_(std::move(path)),
      limit_(limit),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)),
      end_(kCaptureMagic.size()) {
  if (file_ < 0) fail_with_errno("write", path_);
  sides_.fill({-1, 0});
}

CaptureWriter::~CaptureWriter() {
  close(file_);
  if (!is_finished_) unlink(path_.c_str());
  for (Size i = 0; i < sides_.size(); ++i) {
    if (sides_[i].first < 0) continue;
    close(sides_[i].first);
    if (!is_finished_) unlink(side_file(path_, i + 1).c_str());
  }
}

void CaptureWriter::require_room() const {
  if (size() > limit_)
    throw InputError(fmt::format("Its data takes more than {}.", format_bytes(limit_)));
}

StoredBytes CaptureWriter::store_aside(std::string_view bytes, std::size_t thread) {
  aside_ += bytes.size();
  require_room();
  auto& [file, end] = sides_.at(thread);
  if (file < 0)
    file = open(side_file(path_, thread + 1).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || !write_at(file, bytes, end)) fail_with_errno("write", path_);
  return {std::exchange(end, end + bytes.size()), bytes.size(), bytes.size(), thread + 1};
}

StoredBytes CaptureWriter::store(std::string_view bytes) {
  return append(zstd_frame(bytes, 1), bytes.size());
}

StoredBytes CaptureWriter::append(std::string_view frame, Size size) {
  const StoredBytes stored{end_.fetch_add(frame.size()), frame.size(), size};
  require_room();
  if (!write_at(file_, frame, stored.offset)) fail_with_errno("write", path_);
  return stored;
}

void CaptureWriter::finish(const CapturedLaunch& launch) {
  if (!write_index(file_, launch, end_) || !write_at(file_, kCaptureMagic, 0))
    fail_with_errno("write", path_);
  is_finished_ = true;
}

CaptureFile::CaptureFile(std::filesystem::path path, std::string_view packed)
    : path_(std::move(path)),
      file_(packed.empty() ? open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)
                           : open_packed(packed)) {
  if (file_ < 0) fail_with_errno("read", path_);
  try {
    read_index();
  } catch (...) {
    close(file_);
    throw;
  }
}

CaptureFile::~CaptureFile() { close(file_); }

void CaptureFile::read_index() {
  std::string magic(kCaptureMagic.size(), '\0');
  if (!read_at(file_, magic.data(), magic.size(), 0) ||
      !magic.starts_with(kCaptureMagic.substr(0, magic.size() - 1)))
    throw InputError(path_.string() +
                     ": it is not a captured launch. Make one with profile --capture.");
  if (magic != kCaptureMagic)
    throw InputError(path_.string() + ": it needs a later version of SyncScope.");
  const auto size = static_cast<Size>(lseek(file_, 0, SEEK_END));
  Trailer end{};
  const bool has_end = size >= sizeof end && read_at(file_, &end, sizeof end, size - sizeof end);
  const StoredBytes index{end[0], end[1], end[2]};
  if (!has_end || index.size > kLargestIndex.count ||
      capped_sum(index.offset, index.length) != size - sizeof end)
    reject_capture(path_, "its end is missing");
  const std::string text = read(index);
  try {
    launch_ = {.grid = {}, .block = {}, .cluster = {}};
    decode(parse_json(text), "index", launch_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path_.string(), error.what()));
  }
  if (const std::string_view flaw = flaw_in(launch_); !flaw.empty()) reject_capture(path_, flaw);
}

void CaptureFile::read(const StoredBytes& bytes, std::span<std::byte> to) const {
  if (bytes.side > 0) {
    const int side = open(side_file(path_, bytes.side).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_read = read_at(side, to.data(), to.size(), bytes.offset);
    close(side);
    if (!is_read) reject_capture(path_, "some of its data is missing");
    return;
  }
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                  ZSTD_freeDCtx);
  thread_local std::string frame;
  if (bytes.length > ZSTD_compressBound(to.size())) reject_capture(path_, "a length is wrong");
  frame.resize(std::max(frame.size(), bytes.length));
  if (!read_at(file_, frame.data(), bytes.length, bytes.offset))
    reject_capture(path_, "some of its data is missing");
  if (ZSTD_decompressDCtx(context.get(), to.data(), to.size(), frame.data(), bytes.length) !=
      to.size())
    reject_capture(path_, "some of its data does not match its checksum");
}

std::string CaptureFile::read(const StoredBytes& bytes) const {
  std::string text(bytes.size, '\0');
  read(bytes, std::as_writable_bytes(std::span(text)));
  return text;
}

void rewrite_index(const std::filesystem::path& path, const CapturedLaunch& launch) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const bool is_written =
      file >= 0 && write_index(file, launch, static_cast<Size>(lseek(file, 0, SEEK_END)));
  const int cause = errno;
  close(file);
  errno = cause;
  if (!is_written) fail_with_errno("write", path);
}

void copy_capture(const std::filesystem::path& from, const std::filesystem::path& to) try {
  const TemporaryFolder beside("capture", to.parent_path());
  const std::filesystem::path copy = beside.path() / "copy";
  const CaptureFile draft(from);
  CapturedLaunch launch = draft.launch();
  std::vector<StoredBytes*> all{&launch.cubin, &launch.arguments};
  for (CapturedRegion& region : launch.regions) {
    for (auto* chunks : {&region.before, &region.after}) {
      for (CapturedChunk& chunk : *chunks) all.push_back(&chunk.bytes);
    }
  }
  CaptureWriter writer(copy, kLargestCapture * 2);
  parallel_for(all.size(), usable_cores(),
               [&](std::size_t i, std::size_t) { *all[i] = writer.store(draft.read(*all[i])); });
  writer.finish(launch);
  std::filesystem::rename(copy, to);
} catch (const std::system_error& error) {
  throw InputError(fmt::format("Cannot write {}: {}.", to.string(), error.code().message()));
}

std::string pack_capture(const std::filesystem::path& path) {
  const CaptureFile checked(path);
  if (std::filesystem::file_size(path) > kLargestSentCapture.count)
    throw InputError(fmt::format(
        "{}: a capture of over {} is not sent. Copy it to that machine, and give its path there.",
        path.string(), format_bytes(kLargestSentCapture)));
  return to_base64(read_text_file(path, kLargestSentCapture));
}

}  // namespace syncscope
