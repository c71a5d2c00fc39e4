#include "core/os/nvidia_files.h"

#include "core/os/environment.h"
#include "core/sources/cuda_file/dependencies.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch.h"

namespace syncscope {
namespace {

TEST(NvidiaWheels, AreFoundInAnEnvironmentOnThePath) {
  const Scratch scratch;
  const std::string bin = scratch.write("my [env]/bin/python", "").parent_path();
  const auto nvcc = scratch.write("my [env]/lib/python3.12/site-packages/nvidia/cu13/bin/nvcc", "");
  const auto is_found = [&] {
    return std::ranges::any_of(in_nvidia_wheels(all_package_folders(), "bin/nvcc"),
                               [&](const std::string& one) { return equivalent(nvcc, one); });
  };
  EXPECT_FALSE(is_found());
  const std::string path = environment_text("PATH");
  setenv("PATH", (path + ":" + bin).c_str(), 1);
  EXPECT_TRUE(is_found());
  setenv("PATH", path.c_str(), 1);
}

TEST(NvidiaWheels, ALibraryIsLinkedByItsVersionedName) {
  const Scratch scratch;
  const std::vector<std::string> headers{scratch.write("cu13/include/cufft.h", "")};
  EXPECT_THAT(libraries_for({}, headers), IsEmpty());
  scratch.write("cu13/lib/libcufft.so.12", "");
  EXPECT_THAT(libraries_for({}, headers), ElementsAre(":libcufft.so.12"));
  scratch.write("cu13/lib/libcufft.so", "");
  EXPECT_THAT(libraries_for({}, headers), ElementsAre("cufft"));
}

#ifdef SYNCSCOPE_MOCK_CUDA
TEST(NvidiaWheels, AnAuditTakesTheRunningPythonsCuptiBeforeTheToolkitsAndALoadedOneFirst) {
  const Scratch scratch;
  if (scratch.shell("python3 -c 'import ctypes'").status != 0) GTEST_SKIP() << "no Python";
  scratch.write("a.py",
                "import ctypes, sys\n"
                "for library in sys.argv[1:]: ctypes.CDLL(library)\n"
                "ctypes.CDLL(None).InitializeInjection()\n"
                "print(*{l.split()[-1] for l in open('/proc/self/maps') if 'libcupti' in l},"
                " file=open('loaded', 'w'))\n");
  const auto loaded_by = [&](const std::string& command) {
    scratch.shell("rm -f loaded; LD_LIBRARY_PATH=$PWD/toolkit $cli audit -- " + command);
    return scratch.read("loaded");
  };
  ASSERT_EQ(scratch
                .shell("wheel=env/lib/python3.12/site-packages/nvidia/cu13/lib\n"
                       "mkdir -p $wheel toolkit env/bin other/bin\n"
                       "for to in $wheel toolkit; do cp '" SYNCSCOPE_MOCK_CUDA "' $to/; done\n"
                       "python=$(python3 -c 'import sys; print(sys.executable)')\n"
                       "ln -s $python env/bin/python && ln -s $python other/bin/python")
                .status,
            0);
  const auto only = [](const std::string& folder) {
    return testing::MatchesRegex("[^ ]*/" + folder + "/libcupti.so.13\n");
  };
  EXPECT_THAT(loaded_by("env/bin/python a.py"), only("cu13/lib"));
  EXPECT_THAT(loaded_by("other/bin/python a.py"), only("toolkit"));
  EXPECT_THAT(loaded_by("env/bin/python a.py toolkit/libcupti.so.13"), only("toolkit"));
}
#endif

}  // namespace
}  // namespace syncscope
