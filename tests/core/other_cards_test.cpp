#include "core/analysis/link_rules.h"
#include "core/model/cuda_errors.h"
#include "tests/support/matchers.h"

namespace syncscope {
namespace {

// These machines are described, and none of their figures was measured.

TEST(OtherCards, ALaptopIsNotToldToMoveItsCard) {
  const Link link{.trained = {3, 8}, .card = {4, 16}, .slot = {3, 8}};
  EXPECT_THAT(judge_link(link, {6.2e9, 6.3e9}, is_laptop_gpu("NVIDIA GeForce RTX 3060 Laptop GPU")),
              Each(AllOf(Field(&Finding::severity, Severity::note),
                         Field(&Finding::remedy, Not(HasSubstr("slot"))))));
  for (const char* name :
       {"NVIDIA GeForce RTX 3060", "NVIDIA RTX PRO 6000 Blackwell Max-Q Workstation Edition"})
    EXPECT_THAT(judge_link(link, {6.2e9, 6.3e9}, is_laptop_gpu(name)).at(0).remedy,
                HasSubstr("Move the card"));
}

TEST(OtherCards, ANarrowLinkWithNoSlotToReadIsNotCalledHealthyAlone) {
  const auto judged = [](PcieShape shape, PcieShape slot) {
    const double rate = 0.8 * pcie_peak(shape).value_or(0);
    return ids_of(judge_link({.trained = shape, .card = shape, .slot = slot}, {rate, rate}));
  };
  EXPECT_THAT(judged({4, 4}, {}), ElementsAre("link-width-unknown", "link-healthy"));
  EXPECT_THAT(judged({4, 16}, {}), ElementsAre("link-healthy"));
  EXPECT_THAT(judged({4, 8}, {4, 16}), ElementsAre("link-healthy"));
}

TEST(OtherCards, OnlyPcieMustBeEquallyFastBothWays) {
  EXPECT_THAT(ids_of(judge_link({.other_bus = "NVLink-C2C"}, {400e9, 290e9})),
              ElementsAre("link-not-pcie"));
}

TEST(OtherCards, ErrorsThatSpoilTheProcessAreKnown) {
  for (const int error : {226, 721, 810, 911}) EXPECT_TRUE(is_sticky(error)) << error;
  for (const int error : {1, 2, 701, 720}) EXPECT_FALSE(is_sticky(error)) << error;
}

}  // namespace
}  // namespace syncscope
