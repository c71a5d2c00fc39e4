#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/runs.h"

namespace syncscope {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Property;
using testing::SizeIs;
using testing::StartsWith;

}  // namespace syncscope
