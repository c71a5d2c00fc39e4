#include "core/os/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <thread>
#include <utility>

namespace syncscope {
namespace {

void close_descriptor(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> with_our_environment(const std::vector<std::string>& overrides) {
  std::vector<std::string> entries = overrides;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view name(*entry, std::string_view(*entry).find('=') + 1);
    const auto same_name = [&](const std::string& other) { return other.starts_with(name); };
    if (std::ranges::none_of(overrides, same_name)) entries.emplace_back(*entry);
  }
  return entries;
}

void read_available(int& descriptor, std::string& text) {
  std::array<char, 65536> buffer{};
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  if (count == 0 || (count < 0 && errno != EINTR)) close_descriptor(descriptor);
}

/// `streams` are the child's ends, or -1 for one that it shares with us. Gives an error number.
int spawn(pid_t& pid, const std::vector<std::string>& words, const ProcessOptions& options,
          std::array<int, 3> streams) {
  std::vector<std::string> command;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int target = 0; const int stream : streams) {
    if (stream >= 0) posix_spawn_file_actions_adddup2(&actions, stream, target);
    ++target;
  }
  if (options.attachment == Attachment::output_to_error)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  if (!options.folder.empty()) {
#if __GLIBC_PREREQ(2, 29)
    posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
#else
    // The folder and the command reach the shell as arguments, which it does not read.
    command = {"/bin/sh", "-c", R"(CDPATH= cd -- "$0" && exec "$@")", options.folder};
#endif
  }
  command.insert(command.end(), words.begin(), words.end());

  // We ignore these two, and a child would inherit that.
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(
      &attributes,
      static_cast<short>(POSIX_SPAWN_SETSIGDEF | (options.own_group ? POSIX_SPAWN_SETPGROUP : 0)));

  const std::vector<std::string> entries = with_our_environment(options.environment);
  const int failure = posix_spawnp(&pid, command.at(0).c_str(), &actions, &attributes,
                                   pointers_to(command).data(), pointers_to(entries).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

}  // namespace

Process::Process(const std::vector<std::string>& command, const ProcessOptions& options)
    : own_group_(options.own_group) {
  std::array<int, 2> in{-1, -1};
  std::array<int, 2> out{-1, -1};
  std::array<int, 2> err{-1, -1};
  // A socket for the input, because writing to a dead child can then be kept from raising SIGPIPE.
  const bool ready = options.attachment != Attachment::captured ||
                     (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, in.data()) == 0 &&
                      pipe2(out.data(), O_CLOEXEC) == 0 && pipe2(err.data(), O_CLOEXEC) == 0);
  const int failure = ready ? spawn(pid_, command, options, {in[0], out[1], err[1]}) : errno;
  for (int* theirs : {in.data(), &out[1], &err[1]}) close_descriptor(*theirs);
  input_ = in[1];
  output_ = out[0];
  error_ = err[0];
  if (failure == 0) return;
  for (int* ours : {&input_, &output_, &error_}) close_descriptor(*ours);
  throw std::system_error(failure, std::generic_category(), "cannot start " + command[0]);
}

Process::~Process() {
  for (int* descriptor : {&input_, &output_, &error_}) close_descriptor(*descriptor);
  if (pid_ < 0) return;
  signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::close_input() { close_descriptor(input_); }

bool Process::exchange(std::string& output, Duration timeout) {
  constexpr std::size_t kErrorsKept = 256 * kKi;
  std::array<pollfd, 3> watched{
      {{output_, POLLIN, 0}, {error_, POLLIN, 0}, {unsent_.empty() ? -1 : input_, POLLOUT, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(timeout.count() / 1000));
  if (watched[0].revents != 0) read_available(output_, output);
  if (watched[1].revents != 0) read_available(error_, errors_);
  if (errors_.size() > kErrorsKept) errors_.erase(0, errors_.size() - kErrorsKept);
  if (watched[2].revents != 0) {
    const ssize_t sent =
        ::send(input_, &unsent_[sent_], unsent_.size() - sent_, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) sent_ += static_cast<std::size_t>(sent);
    if (sent_ == unsent_.size() || (sent < 0 && errno != EAGAIN && errno != EINTR)) {
      unsent_ = std::string();
      sent_ = 0;
    }
  }
  return output_ >= 0;
}

void Process::signal(int number) const {
  if (pid_ > 0) kill(own_group_ ? -pid_ : pid_, number);
}

bool Process::has_ended() {
  if (rusage usage{}; pid_ > 0 && wait4(pid_, &status_, WNOHANG, &usage) != 0) {
    pid_ = -1;
    peak_memory_ = Bytes{kKi} * static_cast<Size>(usage.ru_maxrss);
  }
  return pid_ < 0;
}

std::string Process::finish(Duration timeout) {
  close_input();
  std::string ignored;
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!has_ended()) {
    if (std::chrono::steady_clock::now() > deadline) signal(SIGKILL);
    exchange(ignored, std::chrono::milliseconds(2));
  }
  exchange(ignored, {});
  if (WIFSIGNALED(status_)) {
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status_),
                       strsignal(WTERMSIG(status_)));
  }
  return fmt::format("exited with status {}", WEXITSTATUS(status_));
}

std::string Process::leave_running() {
  std::string log;
  std::vector<pid_t> children{std::exchange(pid_, -1)};
  if (output_ >= 0 || error_ >= 0) {
    std::error_code ignored;
    log = std::filesystem::temp_directory_path(ignored) / "syncscope-output-XXXXXX";
    int file = mkostemp(log.data(), O_APPEND | O_CLOEXEC);
    if (file < 0) file = open((log = "/dev/null").c_str(), O_WRONLY | O_CLOEXEC);
    for (int* pipe : {&output_, &error_}) {
      if (pid_t cat = -1;
          *pipe >= 0 && spawn(cat, {"cat"}, {.own_group = true}, {*pipe, file, file}) == 0)
        children.push_back(cat);
      close_descriptor(*pipe);
    }
    close_descriptor(file);
  }
  std::thread([children] {
    for (const pid_t child : children) waitpid(child, nullptr, 0);
  }).detach();
  return log;
}

int Process::exit_status() const {
  return WIFSIGNALED(status_) ? 128 + WTERMSIG(status_) : WEXITSTATUS(status_);
}

std::size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? static_cast<std::size_t>(CPU_COUNT(&cores))
             : std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace syncscope
