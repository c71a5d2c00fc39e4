#include "tests/support/scratch.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/engine/process.h"

namespace syncscope {

Scratch::Scratch() {
  std::string name = std::filesystem::temp_directory_path() / "syncscope-test-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Scratch::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

std::string Scratch::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return content.str();
}

Printed Scratch::shell(const std::string& script) const {
  Process process({"bash", "-c", "cd \"$here\" || exit; " + script},
                  {.environment = {"here=" + path_.string(), "cli=" + cli_path()}});
  Printed printed;
  process.close_input();
  while (process.exchange(printed.out, std::chrono::seconds(1))) {
  }
  const std::string ending = process.finish();
  if (ending.starts_with("exited")) printed.status = std::stoi(ending.substr(ending.rfind(' ')));
  printed.err = process.errors();
  return printed;
}

std::string cli_path() {
  const char* const given = std::getenv("SYNCSCOPE_CLI");
  return given ? given : SYNCSCOPE_CLI;
}

}  // namespace syncscope
