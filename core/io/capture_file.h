#pragma once

#include <array>
#include <atomic>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/model/capture.h"

// The file of a captured launch. All calls throw an InputError that names the cause.
namespace syncscope {

/// Compressed once, to be stored in several files.
struct Compressed {
  explicit Compressed(std::string_view bytes);
  std::string frame;
  Size size = 0;
};

/// Any thread may store. A file that is not finished is removed.
class CaptureWriter {
 public:
  CaptureWriter(std::filesystem::path path, Bytes limit);
  CaptureWriter(const CaptureWriter&) = delete;
  CaptureWriter& operator=(const CaptureWriter&) = delete;
  ~CaptureWriter();

  StoredBytes store(std::string_view bytes);
  StoredBytes store(const Compressed& bytes) { return append(bytes.frame, bytes.size); }
  /// For a program that is waiting. Compression is slow, and so are several threads that write to
  /// one file, so each of kMostSideFiles threads gets a file of plain bytes.
  StoredBytes store_aside(std::string_view bytes, std::size_t thread);
  void finish(const CapturedLaunch& launch);
  Bytes size() const { return {end_ + aside_}; }

 private:
  StoredBytes append(std::string_view frame, Size size);
  void require_room() const;

  std::filesystem::path path_;
  Bytes limit_;
  int file_ = -1;
  std::atomic<Size> end_ = 0;
  std::atomic<Size> aside_ = 0;
  std::array<std::pair<int, Size>, kMostSideFiles> sides_;  ///< Each one's descriptor and end.
  bool is_finished_ = false;
};

/// Opening one reads and checks its index, and runs nothing. Any thread may read.
class CaptureFile {
 public:
  /// `packed` is what pack_capture gave on another machine. With none, the file is on this one.
  explicit CaptureFile(std::filesystem::path path, std::string_view packed = {});
  CaptureFile(const CaptureFile&) = delete;
  CaptureFile& operator=(const CaptureFile&) = delete;
  ~CaptureFile();

  const std::filesystem::path& path() const { return path_; }
  const CapturedLaunch& launch() const { return launch_; }
  /// `to` has the size of the bytes.
  void read(const StoredBytes& bytes, std::span<std::byte> to) const;
  std::string read(const StoredBytes& bytes) const;

 private:
  void read_index();

  std::filesystem::path path_;
  int file_ = -1;
  CapturedLaunch launch_;
};

/// Gives a finished file another index.
void rewrite_index(const std::filesystem::path& path, const CapturedLaunch& launch);

/// Writes it as one compressed file, which replaces the destination in one step. Only its owner can
/// read it.
void copy_capture(const std::filesystem::path& from, const std::filesystem::path& to);

/// The file as text, for an order that goes to another machine.
std::string pack_capture(const std::filesystem::path& path);

}  // namespace syncscope
