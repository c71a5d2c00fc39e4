#include "tests/support/scratch.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/os/process.h"

namespace syncscope {

std::filesystem::path Scratch::write(const std::string& name, const std::string& content) const {
  std::filesystem::create_directories((path() / name).parent_path());
  std::ofstream(path() / name, std::ios::binary) << content;
  return path() / name;
}

std::string Scratch::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(path() / name, std::ios::binary).rdbuf();
  return content.str();
}

Printed Scratch::shell(const std::string& script) const {
  Process process({"bash", "-c", "cd \"$here\" || exit; " + script},
                  {.environment = {"here=" + path().string(), "cli=" + cli_path()}});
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
