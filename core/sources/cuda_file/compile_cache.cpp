#include "core/sources/cuda_file/compile_cache.h"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/nil_generator.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "core/io/recording_file.h"
#include "core/model/errors.h"
#include "core/os/environment.h"
#include "core/os/files.h"
#include "core/sources/cuda_file/library_source.h"

namespace syncscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostCompiledFiles = 4096;
constexpr Bytes kMostCompiledBytes{512 * kMi};
/// Raise it when a listing or a wrapper changes, so that older entries are not taken for new ones.
constexpr std::string_view kCacheLayout = "5";
constexpr std::string_view kFailed = "failed ";

fs::path compiled_folder() {
  const fs::path cache = environment_text("XDG_CACHE_HOME");
  const fs::path home = environment_text("HOME");
  if (cache.is_absolute()) return cache / "syncscope/kernels";
  if (home.is_absolute()) return home / ".cache/syncscope/kernels";
  throw InputError("there is no home folder");
}

std::string digest_of(std::string_view text) {
  const boost::uuids::name_generator_sha1 generator(boost::uuids::nil_uuid());
  return boost::uuids::to_string(generator(text.data(), text.size()));
}

fs::path entry_path(const std::string& fingerprint, const std::string& instance) {
  return compiled_folder() / digest_of(fingerprint + instance);
}

}  // namespace

std::string stamp_of(const fs::path& header) {
  std::error_code missing;
  return fmt::format("{}:{} {}", fs::file_size(header, missing),
                     fs::last_write_time(header, missing).time_since_epoch().count(),
                     header.string());
}

std::vector<std::string> stamps_of(const std::vector<std::string>& headers,
                                   const SourceTexts& texts) {
  std::vector<std::string> stamps;
  for (const fs::path header : headers) {
    if (!texts.contains(header.lexically_normal())) stamps.push_back(stamp_of(header));
  }
  return stamps;
}

std::string fingerprint_of(const Compilation& compilation) {
  std::string all;
  const auto add = [&](std::string_view part) { all += fmt::format("{}:{}", part.size(), part); };
  const KernelSource& source = compilation.source;
  add(SYNCSCOPE_VERSION);
  add(stamp_of(compilation.nvcc));
  add(kCacheLayout);
  add(source.file);
  add(compilation.is_library ? call_of(source.setup) : "");
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    add(environment_text(name));
  }
  for (const auto* list : {&source.includes, &source.defines, &source.flags, &source.sources,
                           &source.libraries, &source.library_folders}) {
    add(std::to_string(list->size()));
    std::ranges::for_each(*list, add);
  }
  for (const auto& [path, text] : *compilation.texts) {
    add(path);
    add(text);
  }
  return digest_of(all);
}

// An entry is lines: the digest of its body, the listing and each stamp. After an empty line comes
// the body, which is the cubin or else the compiler's messages.
std::optional<CompiledFile> find_compiled(const std::string& fingerprint,
                                          const std::string& instance) {
  try {
    const fs::path path = entry_path(fingerprint, instance);
    const std::string entry = read_text_file(path);
    const std::size_t gap = entry.find("\n\n");
    const std::vector<std::string_view> lines = split(std::string_view(entry).substr(0, gap), '\n');
    if (gap == std::string::npos || lines.size() < 2) return std::nullopt;
    std::string body = entry.substr(gap + 2);
    const std::optional<Record> record = parse_record_line(lines[1]);
    const auto* const listing = record ? std::get_if<KernelListing>(&*record) : nullptr;
    if (!listing || !lines[0].ends_with(digest_of(body))) return std::nullopt;
    CompiledFile compiled{.listing = *listing, .stamps = {lines.begin() + 2, lines.end()}};
    for (const std::string& stamp : compiled.stamps) {
      if (stamp != stamp_of(stamp.substr(stamp.find(' ') + 1))) return std::nullopt;
    }
    (lines[0].starts_with(kFailed) ? compiled.error : compiled.cubin) = std::move(body);
    std::error_code read_only;
    fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
    return compiled;
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void keep_compiled(const CompiledFile& compiled, const std::string& instance) {
  const std::string& body = compiled.error.empty() ? compiled.cubin : compiled.error;
  std::string entry = fmt::format("{}{}\n{}\n", compiled.error.empty() ? "" : kFailed,
                                  digest_of(body), format_record_line(compiled.listing));
  for (const std::string& stamp : compiled.stamps) entry += stamp + "\n";
  try {
    fs::create_directories(compiled_folder());
    write_file(entry_path(compiled.listing.fingerprint, instance), entry + "\n" + body);
  } catch (const std::runtime_error&) {
    return;
  }
}

void trim_compiled() {
  try {
    std::multimap<fs::file_time_type, fs::directory_entry, std::greater<>> by_use;
    for (const fs::directory_entry& entry : fs::directory_iterator(compiled_folder()))
      by_use.emplace(entry.last_write_time(), entry);
    Bytes total;
    for (std::size_t count = 0; const auto& [time, entry] : by_use) {
      total = total + Bytes{entry.file_size()};
      if (++count > kMostCompiledFiles || total > kMostCompiledBytes) fs::remove(entry);
    }
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace syncscope
