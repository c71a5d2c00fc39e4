#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace syncscope {

/// A reader of users' text, for the seeded property test and for the fuzzer alike.
struct Parser {
  std::string name;
  /// It may refuse the text with an InputError. Any other exception is a broken promise.
  void (*check)(std::string_view text);
  std::vector<std::string> seeds;
};

const std::vector<Parser>& parsers();

}  // namespace syncscope
