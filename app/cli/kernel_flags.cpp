#include "app/cli/kernel_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <regex>
#include <set>

#include "app/command_line.h"
#include "core/engine/launcher.h"
#include "core/model/axis.h"
#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/sources/capture/capture_choices.h"
#include "core/sources/cuda_file/blas_reference.h"
#include "core/sources/cuda_file/declarations.h"
#include "core/sources/cuda_file/tensor_launcher.h"
#include "core/sources/python/python_listing.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

void add_kernel_flag(CLI::App& command, const char* flag, auto& value, const char* shape,
                     const char* help) {
  add_value_flag(command, flag, value, shape, help)->group("For a .cu or a .py file");
}

/// For a reference such as "gemm<16>" beside "gemm<{TILE}>": its launch with 16 in place of TILE.
void pin_axes(KernelChoice& choice, const std::string& instance) {
  const std::vector<std::string_view> pattern = template_arguments(choice.name);
  const std::vector<std::string_view> given = template_arguments(instance);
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

std::set<std::string> python_functions_in(const std::vector<std::string>& files) {
  std::set<std::string> names;
  for (const std::string& file : files) {
    if (!is_python_file(file)) continue;
    for (const KernelInfo& function : list_python_file({file}).functions)
      names.insert(function.name);
  }
  return names;
}

void clear_launch(KernelChoice& call) {
  for (std::string* text : {&call.grid, &call.block, &call.blocks, &call.shared, &call.cluster})
    text->clear();
}

/// Where a run has both, the launch, the arguments and the compiler's flags are the .cu files'.
KernelChoice for_its_language(KernelChoice choice) {
  if (is_python(choice))
    return {.source = {.file = choice.source.file, .python = choice.source.python},
            .bytes = choice.bytes,
            .flops = choice.flops,
            .tolerance = choice.tolerance,
            .inputs = choice.inputs};
  choice.source.python.clear();
  choice.inputs.clear();
  return choice;
}

/// A reference that is not among the candidates, with the settings of the one that is most like it.
KernelChoice added_reference(const std::vector<KernelChoice>& choices, const std::string& file,
                             const std::string& name) {
  auto model = std::ranges::find_if(choices, [&](const KernelChoice& choice) {
    return file.empty() ? python_functions_in({choice.source.file}).contains(name)
                        : is_python(choice) == is_python_file(file);
  });
  if (model == choices.end()) model = std::ranges::find_if_not(choices, is_python);
  KernelChoice added = model != choices.end() ? *model : choices.front();
  pin_axes(added, name);
  if (!name.empty()) added.name = name;
  if (!file.empty()) added.source.file = file;
  if (is_python(added) && (model == choices.end() || !is_python(*model))) {
    const std::string python_name = added.name;
    added = for_its_language(added);
    added.name = python_name;
    added.is_call = true;
  } else if (!is_python(added) && !added.is_call && host_function_in(added.source, added.name)) {
    added.is_call = true;
    clear_launch(added);
  }
  return added;
}

void add_choices(KernelChoice choice, const std::vector<std::string>& calls,
                 const std::vector<std::string>& kernels, std::vector<KernelChoice>& choices) {
  for (const std::string& name : calls) {
    KernelChoice& call = choices.emplace_back(choice);
    call.name = name;
    call.is_call = true;
    // Beside kernels, these are theirs.
    if (!kernels.empty()) clear_launch(call);
  }
  for (const std::string& name :
       kernels.empty() && calls.empty() ? std::vector<std::string>(1) : kernels) {
    choice.name = name;
    choices.push_back(choice);
  }
}

}  // namespace

void KernelFlags::add_compiling(CLI::App& command) {
  add_kernel_flag(command, "--call", calls_, "FUNCTION",
                  "The host function to time, or the Python factory function that returns\nthe "
                  "callable to time. Repeat the flag for several");
  add_kernel_flag(command, "--python", given_.source.python, "PROGRAM",
                  "The Python interpreter, or the folder of its environment "
                  "(default:\n$SYNCSCOPE_PYTHON, or else python3)");
  add_kernel_flag(command, "--kernel", names_, "NAME",
                  "The kernel to time. For a template, name an instance such as\n'negate<double>', "
                  "or 'gemm<{BM}>' for each value of the axis BM.\nRepeat the flag for several");
  add_kernel_flag(command, "-I", given_.source.includes, "DIR",
                  "Add a folder to the search path for headers");
  add_kernel_flag(command, "-D", given_.source.defines, "NAME[=VALUE]",
                  "Define a macro. TILE={TILE} takes each value of the axis TILE");
  add_kernel_flag(command, "--nvcc", flags_, "'FLAGS'",
                  "More flags for nvcc, as in --nvcc='--use_fast_math -std=c++20'");
  add_kernel_flag(command, "--source", given_.source.sources, "FILE",
                  "Another source file to compile and link with a host function");
  add_kernel_flag(command, "-l", given_.source.libraries, "NAME",
                  "Link a library. NVIDIA's own libraries need no flag");
  add_kernel_flag(command, "-L", given_.source.library_folders, "DIR",
                  "Add a folder to the search path for libraries");
  add_kernel_flag(command, "--setup", given_.source.setup, "FUNCTION",
                  "A host function with no parameters, to call once before the others");
}

void KernelFlags::add_launching(CLI::App& command) {
  add_compiling(command);
  command
      .add_flag("--from-main", from_main_,
                "Build and run the first file's program, and time the launches that it\nmakes, on "
                "its own data. Further files are edits of it")
      ->group("For a .cu or a .py file");
  add_kernel_flag(command, "--main-args", main_arguments_, "'WORDS'",
                  "The arguments of that program");
  add_kernel_flag(command, "--grid", given_.grid, "E[,E[,E]]",
                  "The grid size in blocks, such as 'ceil(n/block)'");
  add_kernel_flag(command, "--block", given_.block, "E[,E[,E]]",
                  "The block size in threads, such as 256 or 16,16");
  add_kernel_flag(command, "--blocks", given_.blocks, "SIZES",
                  "Block sizes to try, such as 32:1024:x2");
  add_kernel_flag(command, "--cluster", given_.cluster, "E[,E[,E]]",
                  "The size of a thread block cluster, in blocks");
  add_kernel_flag(command, "--shared", given_.shared, "E",
                  "The dynamic shared memory of each block, in bytes");
  add_kernel_flag(
      command, "--arg", arguments_, "NAME|POSITION=E",
      "Set an argument to a value, or a pointer to a buffer LENGTH:FILL. FILL\nis "
      "random, zero, ramp, index(E), range(E,E), sorted, offsets(E), FILE.npy\nor a value");
  add_kernel_flag(command, "--bytes", given_.bytes, "E",
                  "The bytes that one launch reads and writes, to report GB/s");
  add_kernel_flag(command, "--flops", given_.flops, "E",
                  "The floating-point operations of one launch, to report GFLOP/s");
  add_kernel_flag(command, "--inputs", given_.inputs, "FUNCTION",
                  "A Python function of the axes that returns a tuple of arguments, or\n"
                  "FILE.py:FUNCTION. Each --call is then a plain function of those arguments");
  add_kernel_flag(
      command, "--reference", reference_, "NAME",
      "The kernel, function, file or FILE:FUNCTION whose outputs the others must\nmatch; or "
      "cublas, cublas:column, or a layout for A, B and C such as\ncublas:rcr");
  add_kernel_flag(command, "--tolerance", given_.tolerance, "SHARE",
                  "How far an output may differ from the reference's, as a fraction");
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
    if (std::ranges::all_of(choices, is_python))
      throw InputError(
          "reference: cuBLAS checks only .cu files. Name a Python function, such as one that "
          "returns a @ b.");
    for (KernelChoice& choice : choices) choice.reference = is_python(choice) ? "" : reference_;
    return;
  }
  auto [file, name] = split_file_and_name(reference_);
  if (is_kernel_file(reference_)) file = std::exchange(name, "");
  if (!file.empty()) file = anchored({file}, ".").file;
  const std::string wanted = join({file, name}, ":");
  const auto is_reference = [&](const KernelChoice& choice) {
    return is_referred_to(choice, wanted);
  };
  if (std::ranges::none_of(choices, is_reference))
    choices.insert(choices.begin(), added_reference(choices, file, name));
  const KernelChoice* const reference = &*std::ranges::find_if(choices, is_reference);
  if (choices.size() == 1) throw InputError("reference: name another kernel to compare with it.");
  for (KernelChoice& choice : choices) {
    if (&choice != reference) choice.reference = wanted;
  }
}

std::vector<KernelChoice> KernelFlags::captured_choices(
    const std::vector<std::string>& files) const {
  KernelChoice edit = common_choice();
  if (reference_ != kCapturedName) edit.reference = reference_;
  std::vector<std::string> captures;
  std::vector<std::string> edited;
  for (const std::string& file : files)
    (is_capture_file(file) || (from_main_ && &file == files.data()) ? captures : edited)
        .push_back(file);
  if (!edited.empty() && captures.size() > 1)
    throw InputError("An edit runs on one captured launch, and there are several.");

  std::vector<KernelChoice> choices;
  for (const std::string& file : captures) {
    KernelChoice original =
        edited.empty() ? edit : KernelChoice{.source = from_main_ ? edit.source : KernelSource{}};
    original.source.file = file;
    original.from_main = from_main_;
    original.main_arguments = split_words(main_arguments_, "main-args");
    add_choices(anchored_choice(original, "."),
                edited.empty() ? calls_ : std::vector<std::string>(),
                from_main_ ? names_ : std::vector<std::string>(), choices);
  }
  for (const std::string& file : edited) {
    edit.source.file = file;
    edit.capture = captures.front();
    add_choices(anchored_choice(edit, "."), calls_, names_, choices);
  }
  if (!edited.empty()) return choices;
  for (const KernelChoice& choice : std::exchange(choices, {}))
    std::ranges::copy(with_own_edit(choice), std::back_inserter(choices));
  return choices;
}

std::vector<KernelChoice> KernelFlags::choices(const std::vector<std::string>& files) const {
  if (!main_arguments_.empty() && !from_main_) throw InputError("main-args: it needs --from-main.");
  const bool is_captured =
      std::ranges::any_of(files, is_capture_file) || (from_main_ && !files.empty());
  return is_captured ? captured_choices(files) : made_up_choices(files);
}

std::vector<KernelChoice> KernelFlags::made_up_choices(
    const std::vector<std::string>& files) const {
  KernelChoice choice = common_choice();
  choice.from_main = from_main_;
  if (files.empty() &&
      (choice != KernelChoice{} || !names_.empty() || !calls_.empty() || !reference_.empty()))
    throw InputError("The flags for a kernel need a .cu or a .py file.");
  std::vector<KernelChoice> choices;
  const bool is_mixed =
      std::ranges::any_of(files, is_python_file) && !std::ranges::all_of(files, is_python_file);
  if (std::ranges::all_of(files, is_python_file) && !names_.empty())
    throw InputError("kernel: name a Python function with --call.");
  if (std::ranges::none_of(files, is_python_file) && !choice.source.python.empty())
    throw InputError("python: there is no .py file.");
  const std::set<std::string> in_python =
      is_mixed ? python_functions_in(files) : std::set<std::string>();
  for (const std::string& file : files) {
    choice.source.file = file;
    std::vector<std::string> calls = calls_;
    std::erase_if(calls, [&](const std::string& name) {
      return is_mixed && in_python.contains(name) != is_python_file(file);
    });
    const KernelChoice its = anchored_choice(is_mixed ? for_its_language(choice) : choice, ".");
    add_choices(its, calls, is_python_file(file) ? std::vector<std::string>() : names_, choices);
  }
  for (KernelChoice& one : choices) {
    if (is_mixed && is_tensor_launcher(one)) one.inputs = anchored_choice(choice, ".").inputs;
  }
  if (!reference_.empty()) set_reference(choices);
  return choices;
}

}  // namespace syncscope
