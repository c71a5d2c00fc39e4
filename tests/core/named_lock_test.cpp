#include "core/os/named_lock.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <string>

namespace syncscope {
namespace {

TEST(NamedLock, HasOneHolderAtATimeForEachName) {
  const std::string name = "syncscope-test-" + std::to_string(getpid());
  {
    const NamedLock first(name);
    EXPECT_FALSE(first.is_held_by_another());
    EXPECT_TRUE(NamedLock(name).is_held_by_another());
    EXPECT_TRUE(NamedLock(name).is_held_by_another()) << "a refused one must not free it";
    EXPECT_FALSE(NamedLock(name + "-other").is_held_by_another());
  }
  EXPECT_FALSE(NamedLock(name).is_held_by_another());
}

}  // namespace
}  // namespace syncscope
