#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace syncscope {

struct Printed {
  int status = -1;
  std::string out;
  std::string err;
};

/// A folder that is removed with the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }
  std::filesystem::path write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;
  /// Runs a shell script in this folder, with $cli set to the command-line program.
  Printed shell(const std::string& script) const;

 private:
  std::filesystem::path path_;
};

/// $SYNCSCOPE_CLI if set, so that the tests can run away from their build folder.
std::string cli_path();

}  // namespace syncscope
