#include "app/cli/kernel_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <regex>

#include "core/engine/launcher.h"
#include "core/model/errors.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/blas_reference.h"
#include "core/sources/cuda_file/cpp_text.h"
#include "core/sources/cuda_file/own_workloads.h"
#include "core/sources/cuda_file/source_files.h"

namespace syncscope {
namespace {

constexpr const char* kKernelGroup = "For a .cu file";

template <class Value>
void add_kernel_flag(CLI::App& command, const char* flag, Value& value, const char* shape,
                     const char* help) {
  command.add_option(flag, value, help)
      ->type_name(shape)
      ->allow_extra_args(false)
      ->group(kKernelGroup);
}

/// For a reference such as "gemm<16>" beside "gemm<{TILE}>": its launch with 16 in place of TILE.
void pin_axes(KernelChoice& choice, const std::string& instance) {
  const auto arguments_of = [](std::string_view name) {
    const std::size_t open = name.find('<');
    return split_outside_brackets(
        open != name.npos ? name.substr(open + 1, name.rfind('>') - open - 1) : "");
  };
  const std::vector<std::string_view> pattern = arguments_of(choice.name);
  const std::vector<std::string_view> given = arguments_of(instance);
  if (template_name(choice.name) != template_name(instance) || pattern.size() != given.size())
    return;
  std::vector<std::string*> texts{&choice.grid, &choice.block, &choice.shared, &choice.bytes,
                                  &choice.flops};
  for (auto& [key, text] : choice.arguments) texts.push_back(&text);
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::vector<std::string> axes = placeholders_in(pattern[i]);
    if (axes.size() != 1 || pattern[i].size() != axes[0].size() + 2) continue;
    const std::regex word(fmt::format(R"(\{{{0}\}}|\b{0}\b)", axes[0]));
    for (std::string* text : texts) *text = std::regex_replace(*text, word, std::string(given[i]));
  }
}

}  // namespace

void KernelFlags::add_compiling(CLI::App& command) {
  add_kernel_flag(command, "--call", calls_, "FUNCTION",
                  "A host function, which makes its own launches; repeat it for several");
  add_kernel_flag(command, "--kernel", names_, "NAME",
                  "A kernel, an instance such as 'negate<double>', or 'gemm<{BM}>' over an axis; "
                  "repeat it for several");
  add_kernel_flag(command, "-I", given_.source.includes, "DIR", "A folder of headers");
  add_kernel_flag(command, "-D", given_.source.defines, "NAME[=VALUE]",
                  "A macro; TILE={TILE} takes an axis's value");
  add_kernel_flag(command, "--nvcc", flags_, "'FLAGS'",
                  "Such as --nvcc='--use_fast_math -std=c++20'");
  add_kernel_flag(command, "--source", given_.source.sources, "FILE",
                  "A further file that a function needs");
  add_kernel_flag(command, "-l", given_.source.libraries, "NAME",
                  "A library that it needs, beyond NVIDIA's");
  add_kernel_flag(command, "-L", given_.source.library_folders, "DIR", "A folder of libraries");
  add_kernel_flag(command, "--setup", given_.source.setup, "FUNCTION",
                  "One with no parameters, to call once before the others");
}

void KernelFlags::add_launching(CLI::App& command) {
  add_compiling(command);
  add_kernel_flag(command, "--grid", given_.grid, "E[,E[,E]]",
                  "Such as 'ceil(n/block)'; n is the size");
  add_kernel_flag(command, "--block", given_.block, "E[,E[,E]]", "Such as 256 or 16,16");
  add_kernel_flag(command, "--blocks", given_.blocks, "SIZES",
                  "Block sizes to try, such as 32:1024:x2");
  add_kernel_flag(command, "--cluster", given_.cluster, "E[,E[,E]]", "The blocks of a cluster");
  add_kernel_flag(command, "--shared", given_.shared, "E", "Bytes of dynamic shared memory");
  add_kernel_flag(command, "--arg", arguments_, "NAME|POSITION=E",
                  "A value, or a buffer's LENGTH:FILL with random, zero, ramp, index(E), "
                  "range(E,E), FILE.npy or a value");
  add_kernel_flag(command, "--bytes", given_.bytes, "E",
                  "What one launch reads and writes, for GB/s");
  add_kernel_flag(command, "--flops", given_.flops, "E", "Its operations, for GFLOP/s");
  add_kernel_flag(
      command, "--reference", reference_, "NAME",
      "The kernel, the function or the file whose outputs the others must match, or cublas");
  add_kernel_flag(command, "--tolerance", given_.tolerance, "SHARE", "How far apart they may be");
}

KernelChoice KernelFlags::common_choice() const {
  KernelChoice choice = given_;
  for (const std::string& flags : flags_)
    std::ranges::copy(split_words(flags, "nvcc"), std::back_inserter(choice.source.flags));
  for (const std::string& argument : arguments_) {
    const std::size_t equals = argument.find('=');
    if (equals == std::string::npos || trimmed(argument.substr(equals + 1)).empty())
      throw InputError("arg: expected NAME=VALUE or POSITION=VALUE, and found " +
                       in_quotes(argument) + ".");
    choice.arguments[std::string(trimmed(argument.substr(0, equals)))] =
        argument.substr(equals + 1);
  }
  return choice;
}

void KernelFlags::set_reference(std::vector<KernelChoice>& choices) const {
  if (is_blas_reference(reference_)) {
    for (KernelChoice& choice : choices) choice.reference = reference_;
    return;
  }
  const std::string wanted =
      is_kernel_file(reference_) ? anchored({reference_}, ".").file : reference_;
  const auto is_reference = [&](const KernelChoice& choice) {
    return is_referred_to(choice, wanted);
  };
  if (std::ranges::none_of(choices, is_reference)) {
    KernelChoice added = choices.front();
    pin_axes(added, wanted);
    (is_kernel_file(wanted) ? added.source.file : added.name) = wanted;
    choices.insert(choices.begin(), std::move(added));
  }
  if (choices.size() == 1) throw InputError("reference: name another kernel to compare with it.");
  const KernelChoice* const reference = &*std::ranges::find_if(choices, is_reference);
  for (KernelChoice& choice : choices) {
    if (&choice != reference) choice.reference = wanted;
  }
}

std::vector<KernelChoice> KernelFlags::choices(const std::vector<std::string>& files) const {
  KernelChoice choice = common_choice();
  if (files.empty() &&
      (choice != KernelChoice{} || !names_.empty() || !calls_.empty() || !reference_.empty()))
    throw InputError("The flags for a kernel need a .cu file.");
  std::vector<KernelChoice> choices;
  for (const std::string& file : files) {
    choice.source.file = file;
    choice = anchored_choice(choice, ".");
    for (const std::string& name : calls_) {
      KernelChoice& call = choices.emplace_back(choice);
      call.name = name;
      call.is_call = true;
      // Beside kernels, these are theirs.
      for (std::string* text :
           {&call.grid, &call.block, &call.blocks, &call.shared, &call.cluster}) {
        if (!names_.empty()) text->clear();
      }
    }
    for (const std::string& name :
         names_.empty() && calls_.empty() ? std::vector<std::string>(1) : names_) {
      choice.name = name;
      choices.push_back(choice);
    }
  }
  if (!reference_.empty()) set_reference(choices);
  return choices;
}

}  // namespace syncscope
