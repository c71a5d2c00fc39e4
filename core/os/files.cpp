#include "core/os/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/model/errors.h"
#include "core/model/format.h"

namespace syncscope {
namespace {

namespace fs = std::filesystem;

struct FileCloser {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

InputError file_error(const char* verb, const fs::path& path, int code) {
  return InputError{
      fmt::format("Cannot {} {}: {}.", verb, path.string(), std::generic_category().message(code))};
}

std::string converted(std::string& bytes, const std::string& encoding, const fs::path& path) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    throw InputError("encoding: unknown name " + in_quotes(encoding) +
                     ". The command iconv -l lists them.");
  std::string text(bytes.size() * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left > 0)
    throw InputError(fmt::format("Cannot read {}: byte {} is not text in the encoding {}.",
                                 path.string(), bytes.size() - in_left + 1, encoding));
  text.resize(text.size() - out_left);
  return text;
}

/// Where the bytes really go: a link is followed, not replaced.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : target;
}

/// A pipe or a device can only be written in place.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

bool write_all(std::FILE* file, std::string_view content) {
  return file && std::fwrite(content.data(), 1, content.size(), file) == content.size() &&
         std::fflush(file) == 0;
}

}  // namespace

std::string read_text_file(const fs::path& path, Bytes largest, const std::string& encoding) {
  // zlib reads a file that is not compressed as it stands.
  const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) throw file_error("read", path, errno);
  std::error_code unknown;
  const Size expected = fs::file_size(path, unknown);
  if (unknown) largest = std::min(largest, kLargestStream);
  std::string bytes;
  std::array<char, 65536> buffer{};
  while (const std::size_t count = gzfread(buffer.data(), 1, buffer.size(), file.get())) {
    if (std::max(unknown ? 0 : expected, bytes.size() + count) > largest.count) {
      throw InputError(fmt::format("Cannot read {}: it is larger than {}.", path.string(),
                                   format_bytes(largest)));
    }
    if (!unknown && bytes.empty()) bytes.reserve(expected);
    bytes.append(buffer.data(), count);
  }
  int error = Z_OK;
  gzerror(file.get(), &error);
  if (error == Z_ERRNO) throw file_error("read", path, errno);
  if (error != Z_OK)
    throw InputError(
        fmt::format("Cannot read {}: its gzip data is damaged or cut short.", path.string()));
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return converted(bytes, "UTF-16", path);
  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.erase(0, 3);
  } else if (!encoding.empty()) {
    return converted(bytes, encoding, path);
  }
  return bytes;
}

void require_writable(const fs::path& path) {
  if (const std::optional<int> descriptor = descriptor_named_by(path)) {
    const int flags = fcntl(*descriptor, F_GETFL);
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) throw file_error("write", path, EBADF);
    return;
  }
  const fs::path target = target_of(path);
  std::error_code ignored;
  if (fs::is_directory(target, ignored)) throw file_error("write", path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw file_error("write", path, errno);
  if (!is_stream(path) && access(target.parent_path().c_str(), W_OK | X_OK) != 0) {
    throw file_error("write", path, errno);
  }
}

void write_file(const fs::path& path, std::string_view content) {
  require_writable(path);
  if (const std::optional<int> descriptor = descriptor_named_by(path);
      descriptor || is_stream(path)) {
    const File stream(descriptor ? fdopen(fcntl(*descriptor, F_DUPFD_CLOEXEC, 3), "w")
                                 : std::fopen(path.c_str(), "wbe"));
    if (!write_all(stream.get(), content)) throw file_error("write", path, errno);
    return;
  }
  static std::atomic<unsigned> drafts = 0;
  const fs::path target = target_of(path);
  const fs::path draft =
      target.parent_path() / fmt::format(".syncscope-{}-{}.tmp", getpid(), ++drafts);
  const File file(std::fopen(draft.c_str(), "wbxe"));
  if (!file) throw file_error("write", path, errno);
  if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(fileno(file.get()), old.st_mode);
  if (!write_all(file.get(), content) || fsync(fileno(file.get())) != 0 ||
      std::rename(draft.c_str(), target.c_str()) != 0) {
    const int code = errno;
    unlink(draft.c_str());
    throw file_error("write", path, code);
  }
}

std::string start_of_file(const fs::path& path) {
  std::error_code ignored;
  const File file(fs::is_regular_file(path, ignored) ? std::fopen(path.c_str(), "rbe") : nullptr);
  std::string start(file ? 4 * kKi : 0, '\0');
  if (file) start.resize(std::fread(start.data(), 1, start.size(), file.get()));
  return start;
}

std::optional<int> descriptor_named_by(const fs::path& path) {
  std::error_code error;
  fs::path name = fs::absolute(path, error);
  for (int links = 0; !error && links < 40; ++links) {
    if (fs::equivalent(name.parent_path(), "/proc/self/fd", error)) {
      const std::string digits = name.filename();
      int descriptor = -1;
      std::from_chars(digits.data(), digits.data() + digits.size(), descriptor);
      return descriptor;
    }
    name = name.parent_path() / fs::read_symlink(name, error);
  }
  return std::nullopt;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;
  if (is_stream(a) || is_stream(b)) return false;
  return fs::equivalent(a, b, ignored) || target_of(a) == target_of(b);
}

}  // namespace syncscope
