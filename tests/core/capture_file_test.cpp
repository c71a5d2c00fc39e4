#include "core/io/capture_file.h"

#include <random>

#include "core/io/document.h"
#include "core/os/files.h"
#include "core/sources/capture/element_guess.h"
#include "core/sources/cuda_file/value_type.h"
#include "tests/support/captures.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

/// All that a capture holds, or why it cannot be read.
std::string contents_of(const std::filesystem::path& path, std::string_view packed = {}) try {
  const CaptureFile file(path, packed);
  const CapturedLaunch& launch = file.launch();
  std::string all = launch.symbol + file.read(launch.cubin) + file.read(launch.arguments);
  for (const CapturedRegion& region : launch.regions) {
    for (const auto* chunks : {&region.before, &region.after}) {
      for (const CapturedChunk& chunk : *chunks) all += file.read(chunk.bytes);
    }
  }
  return all;
} catch (const InputError& error) {
  return error.what();
}

TEST(CaptureFiles, ACutOrAChangedByteIsNoticedAndNeverReadAsOtherData) {
  const Scratch scratch;
  write_axpy_capture(scratch / "a.launch", 20);
  const std::string bytes = scratch.read("a.launch");
  const std::string whole = contents_of(scratch / "a.launch");
  ASSERT_THAT(whole, StartsWith(kAxpySymbol));
  EXPECT_EQ(contents_of("elsewhere.launch", pack_capture(scratch / "a.launch")), whole);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    EXPECT_THAT(contents_of(scratch.write("b.launch", bytes.substr(0, at))),
                HasSubstr("b.launch: it is "));
    std::string changed = bytes;
    changed[at] ^= 0x10;
    EXPECT_THAT(contents_of(scratch.write("b.launch", changed)),
                testing::AnyOf(HasSubstr("b.launch: it "), whole));
  }
  EXPECT_THAT(contents_of(scratch.write("b.launch", "SyncScope launch\n2")),
              HasSubstr("later version"));
  EXPECT_THAT(contents_of(scratch.write("b.launch", "<launch><node/></launch>")),
              HasSubstr("not a captured launch"));
  EXPECT_THAT(refusal_of([&] { open_document(scratch / "a.launch"); }),
              HasSubstr("until a sweep runs it"));
}

TEST(CaptureFiles, AnIndexThatPointsOutsideItsDataIsRefused) {
  const Scratch scratch;
  const std::filesystem::path path = scratch / "a.launch";
  const auto with = [&](void (*change)(CapturedLaunch&)) {
    CapturedLaunch launch = write_axpy_capture(path);
    change(launch);
    rewrite_index(path, launch);
    return contents_of(path);
  };
  EXPECT_THAT(with([](CapturedLaunch& one) { one.launch = 7; }), StartsWith(kAxpySymbol));
  EXPECT_THAT(with([](CapturedLaunch& one) { one.grid = {0, 1, 1}; }), HasSubstr("impossible"));
  EXPECT_THAT(with([](CapturedLaunch& one) { one.parameters[2].size = 8; }),
              HasSubstr("outside its arguments"));
  EXPECT_THAT(
      with([](CapturedLaunch& one) { one.regions[1].address = one.regions[0].address + 4; }),
      HasSubstr("overlap"));
  EXPECT_THAT(with([](CapturedLaunch& one) { one.regions[0].size = 8; }),
              HasSubstr("outside its allocation"));
}

TEST(CaptureFiles, OneThatOutgrowsItsLimitLeavesNoFile) {
  const Scratch scratch;
  EXPECT_THAT(refusal_of([&] { CaptureWriter(scratch / "a.launch", {24}).store("too much data"); }),
              HasSubstr("more than 24"));
  EXPECT_FALSE(exists(scratch / "a.launch"));
}

TEST(CapturedElements, RealsAreToldFromEachOtherAndFromIntegers) {
  const auto guess_for = [](Scalar scalar, double scale) {
    std::mt19937 random(1);  // NOLINT(cert-msc*)
    std::normal_distribution<double> normal;
    std::vector<std::byte> bytes;
    for (int i = 0; i < 4096; ++i) {
      const double value = scale * normal(random);
      append_scalar(bytes, scalar, is_real(scalar) ? value : std::round(value));
    }
    return guess_real_type(bytes);
  };
  for (const Scalar scalar : {Scalar::f16, Scalar::bf16, Scalar::f32, Scalar::f64}) {
    for (const double scale : {0.02, 1.0, 100.0})
      EXPECT_EQ(guess_for(scalar, scale), scalar) << scale;
  }
  for (const Scalar scalar : {Scalar::i32, Scalar::i64}) {
    for (const double scale : {3.0, 1e6}) EXPECT_FALSE(guess_for(scalar, scale)) << scale;
  }
  EXPECT_FALSE(guess_for(Scalar::f32, 0));
}

}  // namespace
}  // namespace syncscope
