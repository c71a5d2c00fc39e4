#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "core/io/document.h"
#include "tests/audit/marked_programs.h"
#include "tests/audit/scratch_with_no_gpu.h"
#include "tests/support/captures.h"

#ifdef SYNCSCOPE_MOCK_CUDA

namespace syncscope::trace {

class SimulatedAudit : public testing::Test {
 protected:
  void SetUp() override {
    if (scratch.shell("command -v nvcc && python3 -c 'import ctypes'").status != 0)
      GTEST_SKIP() << "no nvcc or no Python";
    scratch.write("python", "LD_PRELOAD=$LD_PRELOAD:" SYNCSCOPE_MOCK_CUDA
                            " PYTHONPATH=$PYTHONPATH:" SYNCSCOPE_SOURCE
                            "/tests/mocks/site-packages"
                            " exec python3 -B \"$@\"");
  }

  std::string command_for(const std::filesystem::path& program,
                          const std::string& flags = "") const {
    const std::string path = "'" + program_path(program).string() + "'";
    if (program.extension() == ".py") return "sh python " + path;
    const Printed built = scratch.shell(simulated_build(program_path(program), flags));
    EXPECT_EQ(built.status, 0) << built.err;
    return "./program";
  }

  /// It has PyTorch and a warm matrix `x`. The body starts at line 5.
  std::string script(const std::string& body) const {
    scratch.write("a.py",
                  "import sys, time, torch\nx = torch.ones(4096, device='cuda')\nx @ "
                  "x\ntorch.cuda.synchronize()\n" +
                      body);
    return "sh python a.py";
  }

  syncscope::Run audited(const std::string& command, int status, const std::string& flags = "") {
    printed = scratch.shell("rm -f a.syncscope; $cli " + job + " --save a.syncscope " + flags +
                            " -- " + command);
    EXPECT_EQ(printed.status, status) << printed.out << printed.err;
    syncscope::Run run = open_recording(scratch / "a.syncscope").runs.at(0);
    report = run.audit.value_or(AuditReport{});
    return run;
  }

  std::string job = "audit";
  ScratchWithNoGpu scratch;
  Printed printed;
  AuditReport report;
};

}  // namespace syncscope::trace

#endif
