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

namespace syncscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostCompiledFiles = 200;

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

/// "SIZE:TIME PATH"
std::string stamped_path(const fs::path& path) {
  std::error_code missing;
  return fmt::format("{}:{} {}", fs::file_size(path, missing),
                     fs::last_write_time(path, missing).time_since_epoch().count(), path.string());
}

void drop_least_used(const fs::path& folder) {
  std::multimap<fs::file_time_type, fs::path> by_use;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    by_use.emplace(entry.last_write_time(), entry.path());
  for (; by_use.size() > kMostCompiledFiles; by_use.erase(by_use.begin()))
    fs::remove(by_use.begin()->second);
}

}  // namespace

std::string fingerprint_of(const Compilation& compilation) {
  std::string all;
  const auto add = [&](std::string_view part) { all += fmt::format("{}:{}", part.size(), part); };
  const KernelSource& source = compilation.source;
  add(SYNCSCOPE_VERSION);
  add(stamped_path(compilation.nvcc));
  add(source.file);
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    add(environment_text(name));
  }
  for (const auto* list :
       {&source.includes, &source.defines, &source.flags, &compilation.instances}) {
    add(std::to_string(list->size()));
    std::ranges::for_each(*list, add);
  }
  for (const auto& [path, text] : compilation.texts) {
    add(path);
    add(text);
  }
  return digest_of(all);
}

// An entry is lines: the cubin's digest, the listing and each stamped header. After an empty line
// comes the cubin.
std::optional<CompiledFile> find_compiled(const std::string& fingerprint) {
  try {
    const fs::path path = compiled_folder() / fingerprint;
    const std::string entry = read_text_file(path);
    const std::size_t gap = entry.find("\n\n");
    const std::vector<std::string_view> lines = split(std::string_view(entry).substr(0, gap), '\n');
    if (gap == std::string::npos || lines.size() < 2) return std::nullopt;
    std::string cubin = entry.substr(gap + 2);
    for (std::size_t i = 2; i < lines.size(); ++i) {
      if (lines[i] != stamped_path(lines[i].substr(lines[i].find(' ') + 1))) return std::nullopt;
    }
    const std::optional<Record> record = parse_record_line(lines[1]);
    const auto* const listing = record ? std::get_if<KernelListing>(&*record) : nullptr;
    if (!listing || lines[0] != digest_of(cubin)) return std::nullopt;
    std::error_code read_only;
    fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
    return CompiledFile{*listing, std::move(cubin)};
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

void keep_compiled(const CompiledFile& compiled, const std::vector<std::string>& other_headers) {
  std::string entry =
      digest_of(compiled.cubin) + "\n" + format_record_line(compiled.listing) + "\n";
  for (const std::string& header : other_headers) entry += stamped_path(header) + "\n";
  try {
    const fs::path folder = compiled_folder();
    fs::create_directories(folder);
    write_file(folder / compiled.listing.fingerprint, entry + "\n" + compiled.cubin);
    drop_least_used(folder);
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace syncscope
