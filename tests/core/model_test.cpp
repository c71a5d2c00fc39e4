#include <algorithm>
#include <random>

#include "core/model/format.h"
#include "core/model/size_list.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

TEST(Sizes, ReadsEveryNotation) {
  for (const auto& [text, size] : std::vector<std::pair<const char*, Size>>{{"1000", 1000},
                                                                            {"64K", 65536},
                                                                            {"64k", 65536},
                                                                            {"2^20", kMi},
                                                                            {"1e6", 1'000'000},
                                                                            {"1.5M", 3 * kMi / 2},
                                                                            {"2Ki", 2048},
                                                                            {"3 mib", 3 * kMi},
                                                                            {"1G", kGi},
                                                                            {"4B", 4},
                                                                            {"2kB", 2000},
                                                                            {"1.1MB", 1'100'000},
                                                                            {"3GB", 3'000'000'000},
                                                                            {" 7 ", 7}}) {
    EXPECT_EQ(parse_size(text), size) << text;
  }
}

TEST(Sizes, ExpandsRangesAndSortsLists) {
  EXPECT_THAT(parse_sizes("2:20:x2"), ElementsAre(2, 4, 8, 16));
  EXPECT_THAT(parse_sizes("100:300:+100"), ElementsAre(100, 200, 300));
  EXPECT_THAT(parse_sizes("1:5:x1.5"), ElementsAre(1, 2, 3, 5));
  EXPECT_THAT(parse_sizes("500, 10,4:8, 10"), ElementsAre(4, 8, 10, 500));
  EXPECT_EQ(parse_sizes("2:256M:x2").size(), 28U);
}

TEST(Sizes, ARefusalNamesTheFieldAndTheCause) {
  for (const auto& [text, cause] :
       std::vector<std::pair<const char*, const char*>>{{"", "missing"},
                                                        {"1,,2", "missing"},
                                                        {"12x", "not a size"},
                                                        {"-4", "not a size"},
                                                        {"nan", "not a size"},
                                                        {"2^", "not a size"},
                                                        {"1.5", "whole"},
                                                        {"2^64", "largest"},
                                                        {"1e999", "largest"},
                                                        {"8:2:x2", "ends before"},
                                                        {"1:8:x1", "above 1"},
                                                        {"0:8:x2", "start at 0"},
                                                        {"1:8:+0", "never"},
                                                        {"1:8:2", "not a range"},
                                                        {"1:2:x2:4", "not a range"},
                                                        {"1:1G:+1", "more than 10,000"},
                                                        {"1,000", "not 1,000"}}) {
    EXPECT_THAT(refusal_of([list = text] { parse_sizes(list); }),
                AllOf(StartsWith("sizes: "), HasSubstr(cause)))
        << text;
  }
}

TEST(Sizes, AnyTextGivesAnOrderedListOrARefusal) {
  constexpr std::string_view kAlphabet = "0123456789,:x+^.eKMiB -";
  std::minstd_rand random(1);
  int accepted = 0;
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text(random() % 9, ' ');
    for (char& c : text) c = kAlphabet[random() % kAlphabet.size()];
    refusal_of([&] {
      const std::vector<Size> sizes = parse_sizes(text);
      EXPECT_TRUE(!sizes.empty() && std::ranges::is_sorted(sizes) && sizes.back() <= kLargestSize)
          << text;
      ++accepted;
    });
  }
  EXPECT_GT(accepted, 100);
}

TEST(Format, UsesTheUnitThatReadsBest) {
  EXPECT_EQ(format_duration(Duration{0.864}), "864 ns");
  EXPECT_EQ(format_duration(Duration{3.8}), "3.8 µs");
  EXPECT_EQ(format_duration(Duration{999.7}), "1 ms");
  EXPECT_EQ(format_count(4 * kMi), "4 Mi");
  EXPECT_EQ(format_count(1'000'000'000'000), "1,000,000,000,000");
  EXPECT_EQ(format_bytes({3 * kGi}), "3 GiB");
  EXPECT_EQ(format_bandwidth(745e6), "745 MB/s");
  EXPECT_EQ(format_bandwidth(3352e9), "3,352 GB/s");
  EXPECT_EQ(format_number(-1234.5), "-1,234");
}

TEST(Names, AnUnknownOneIsAnsweredWithTheNearest) {
  EXPECT_THAT(refusal_of([] {
                reject_name("workloads", "VectorAdd", {"copy", "vector-add", "vector-add-scalar"});
              }),
              AllOf(StartsWith("workloads: "), HasSubstr("mean \"vector-add\"?")));
}

TEST(Bytes, ArithmeticStopsAtTheTop) {
  EXPECT_GT(Bytes{kLargestSize} * kLargestSize + Bytes{1}, Bytes{kLargestSize});
}

}  // namespace
}  // namespace syncscope
