#include "core/engine/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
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

}  // namespace

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment) {
  std::array<int, 2> in{-1, -1};
  std::array<int, 2> out{-1, -1};
  std::array<int, 2> err{-1, -1};
  // A socket for the input, because writing to a dead child can then be kept from raising SIGPIPE.
  const bool piped = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, in.data()) == 0 &&
                     pipe2(out.data(), O_CLOEXEC) == 0 && pipe2(err.data(), O_CLOEXEC) == 0;
  int failure = piped ? 0 : errno;
  if (piped) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, in[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, out[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err[1], STDERR_FILENO);
    const std::vector<std::string> entries = with_our_environment(environment);
    failure = posix_spawnp(&pid_, command.at(0).c_str(), &actions, nullptr,
                           pointers_to(command).data(), pointers_to(entries).data());
    posix_spawn_file_actions_destroy(&actions);
  }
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
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::close_input() { close_descriptor(input_); }

bool Process::exchange(std::string& output, Duration patience) {
  constexpr std::size_t kErrorsKept = 4096;
  std::array<pollfd, 3> watched{
      {{output_, POLLIN, 0}, {error_, POLLIN, 0}, {unsent_.empty() ? -1 : input_, POLLOUT, 0}}};
  poll(watched.data(), watched.size(), static_cast<int>(patience.count() / 1000));
  if (watched[0].revents != 0) read_available(output_, output);
  if (watched[1].revents != 0) read_available(error_, errors_);
  if (errors_.size() > kErrorsKept) errors_.erase(0, errors_.size() - kErrorsKept);
  if (watched[2].revents != 0) {
    const ssize_t sent =
        ::send(input_, unsent_.data(), unsent_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent >= 0) unsent_.erase(0, static_cast<std::size_t>(sent));
    if (sent < 0 && errno != EAGAIN && errno != EINTR) unsent_.clear();
  }
  return output_ >= 0;
}

std::string Process::finish() {
  close_input();
  int status = 0;
  std::string ignored;
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) kill(pid_, SIGKILL);
    exchange(ignored, std::chrono::milliseconds(2));
  }
  exchange(ignored, {});
  pid_ = -1;
  if (WIFSIGNALED(status)) {
    return fmt::format("was ended by signal {} ({})", WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  }
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace syncscope
