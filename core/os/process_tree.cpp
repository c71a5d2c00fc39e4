#include "core/os/process_tree.h"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

namespace syncscope {
namespace {

struct ListedProcess {
  pid_t id = 0;
  long ticks = 0;  ///< Of CPU time, with those of the children that it waited for.
};

std::multimap<pid_t, ListedProcess> processes_by_parent() {
  std::multimap<pid_t, ListedProcess> processes;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end;
       entry.increment(error)) {
    ListedProcess process;
    if (!(std::istringstream(entry->path().filename()) >> process.id)) continue;
    std::string text;
    std::getline(std::ifstream(entry->path() / "stat"), text, '\0');
    // See proc_pid_stat(5). The name, in brackets, may hold any character.
    std::istringstream fields(text.substr(text.rfind(')') + 1));
    std::string skipped;
    pid_t parent = 0;
    fields >> skipped >> parent;
    for (int field = 5; field <= 13; ++field) fields >> skipped;
    for (long field = 14, ticks = 0; field <= 17 && fields >> ticks; ++field)
      process.ticks += ticks;
    if (fields) processes.emplace(parent, process);
  }
  return processes;
}

std::vector<ListedProcess> descendants_of(pid_t ancestor) {
  auto processes = processes_by_parent();
  std::vector<ListedProcess> found{{ancestor}};
  for (std::size_t i = 0; i < found.size(); ++i) {
    while (const auto child = processes.extract(found[i].id)) found.push_back(child.mapped());
  }
  found.erase(found.begin());
  return found;
}

TreeUsage usage_of(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return {std::chrono::seconds(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
              std::chrono::microseconds(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
          usage.ru_inblock + usage.ru_oublock};
}

}  // namespace

TreeUsage usage_of_our_tree() {
  const TreeUsage ours = usage_of(RUSAGE_SELF);
  const TreeUsage ended = usage_of(RUSAGE_CHILDREN);
  TreeUsage all{ours.cpu_time + ended.cpu_time - usage_of(RUSAGE_THREAD).cpu_time,
                ours.disk_blocks + ended.disk_blocks};
  const Duration tick = Duration(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  for (const ListedProcess& process : descendants_of(getpid()))
    all.cpu_time += tick * process.ticks;
  return all;
}

void kill_descendants(pid_t ancestor) {
  if (ancestor <= 0) return;
  for (const ListedProcess& process : descendants_of(ancestor)) kill(process.id, SIGKILL);
}

}  // namespace syncscope
