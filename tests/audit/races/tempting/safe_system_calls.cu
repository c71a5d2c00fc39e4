// Safe: system calls and stdio use pinned buffers after the wait; then while a copy is queued, on
// bytes beside it and on the source of an upload, which they only read.
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "../race.cuh"

bool right = true;

void expect(bool condition, const char* what) {
  if (!condition) std::printf("failed: %s\n", what);
  right &= condition;
}

int main() {
  int *device = device_array(7), *target = device_array(0), *host = pinned_array(0);
  const auto stream = new_stream();
  const auto copy = [&](void* to, const void* from, size_t bytes) {
    busy<<<1, 1, 0, stream>>>(kSlow / 4);
    cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
  };
  const auto download = [&] { copy(host, device, kBytes), cudaStreamSynchronize(stream); };
  const auto upload = [&] { copy(target, host, kBytes), cudaStreamSynchronize(stream); };
  FILE *raw = std::tmpfile(), *buffered = std::tmpfile();
  const int file = fileno(raw);
  int pair[2];
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, pair)) return 1;
  constexpr ssize_t kAll = kBytes;

  download(), expect(write(file, host, kBytes) == kAll, "write");
  lseek(file, 0, SEEK_SET);
  upload(), expect(read(file, host, kBytes) == kAll, "read");
  upload(), expect(pread(file, host, kBytes, 0) == kAll, "pread");
  download(), expect(std::fwrite(host, 1, kBytes, buffered) == kBytes, "fwrite");
  std::rewind(buffered);
  upload(), expect(std::fread(host, 1, kBytes, buffered) == kBytes, "fread");
  download(), expect(send(pair[0], host, 4096, 0) == 4096, "send");
  upload(), expect(recv(pair[1], host, 4096, MSG_DONTWAIT) == 4096, "recv");

  copy(host, device, 1024);
  expect(pwrite(file, host + 256, 1024, 0) == 1024, "pwrite beside a download");
  expect(pread(file, host + 512, 1024, 0) == 1024, "pread beside a download");
  const iovec parts[] = {{host + 256, 512}, {host + 512, 512}};
  expect(writev(pair[0], parts, 2) == 1024, "writev beside a download");
  expect(recv(pair[1], host + 768, 1024, MSG_DONTWAIT) == 1024, "recv beside a download");
  cudaStreamSynchronize(stream);
  copy(target, host, kBytes);
  expect(pwrite(file, host, kBytes, 0) == kAll, "pwrite of an upload's source");
  report(holds(target, 7) && right);
}
