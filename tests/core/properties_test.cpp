#include <algorithm>
#include <array>
#include <random>

#include "core/model/errors.h"
#include "tests/support/matchers.h"
#include "tests/support/parsers.h"

namespace syncscope {
namespace {

/// A few of the edits that break parsers: cuts, repeats, stray marks and extreme numbers.
std::string mutated(std::string text, std::mt19937& random) {
  static const std::array<std::string, 22> kPieces{"0",
                                                   "-1",
                                                   "1e308",
                                                   "1e-320",
                                                   "18446744073709551616",
                                                   "9007199254740993",
                                                   "0.5",
                                                   "null",
                                                   "[]",
                                                   "{}",
                                                   "\"\"",
                                                   "\"",
                                                   ",",
                                                   ";",
                                                   ":",
                                                   "\n",
                                                   " ",
                                                   "(",
                                                   "^",
                                                   "\xFF",
                                                   "nan",
                                                   std::string(1, '\0')};
  for (auto edits = 1 + random() % 3; edits > 0; --edits) {
    const std::size_t at = random() % (text.size() + 1);
    const std::size_t number = std::min(text.find_first_of("0123456789", at), text.size());
    switch (random() % 5) {
      case 0:
        text.erase(at, random() % 12);
        break;
      case 1:
        text.insert(at, text.substr(random() % (text.size() + 1), random() % 40));
        break;
      case 2:
        text.insert(at, kPieces.at(random() % kPieces.size()));
        break;
      default:
        text.replace(number, text.find_first_not_of("0123456789.", number) - number,
                     kPieces.at(random() % 11));
    }
  }
  return text;
}

TEST(Properties, EveryParserReadsDamagedTextSoundlyOrRefusesIt) {
  std::mt19937 random(7);
  for (const Parser& parser : parsers()) {
    int refused = 0;
    for (const std::string& seed : parser.seeds)
      ASSERT_NO_THROW(parser.check(seed)) << parser.name << ": " << seed;
    for (std::size_t round = 0; round < 400; ++round) {
      const std::string text = mutated(parser.seeds[round % parser.seeds.size()], random);
      try {
        parser.check(text);
      } catch (const InputError&) {
        ++refused;
      } catch (const std::exception& error) {
        FAIL() << parser.name << ": " << error.what() << "\n" << text;
      }
    }
    EXPECT_THAT(refused, AllOf(testing::Gt(0), testing::Lt(400))) << parser.name;
  }
}

}  // namespace

}  // namespace syncscope
