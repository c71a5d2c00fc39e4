// The first byte of an input chooses the parser. SYNCSCOPE_FUZZ_SEEDS names a folder to seed.
#include <cstdint>
#include <cstdlib>

#include "core/model/errors.h"
#include "core/os/files.h"
#include "tests/support/parsers.h"

extern "C" int LLVMFuzzerInitialize(int*, char***) {
  const char* const folder = std::getenv("SYNCSCOPE_FUZZ_SEEDS");
  if (!folder) return 0;
  for (char choice = 0; const syncscope::Parser& parser : syncscope::parsers()) {
    for (int count = 0; const std::string& seed : parser.seeds)
      syncscope::write_file(std::filesystem::path(folder) / (parser.name + std::to_string(count++)),
                            choice + seed);
    ++choice;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::vector<syncscope::Parser>& parsers = syncscope::parsers();
  if (size == 0) return 0;
  try {
    parsers[data[0] % parsers.size()].check({reinterpret_cast<const char*>(data) + 1, size - 1});
  } catch (const syncscope::InputError&) {
    return 0;
  }
  return 0;
}
