#include "core/sources/capture/capture_choices.h"

#include "core/model/axis.h"
#include "core/model/format.h"
#include "core/model/symbols.h"
#include "core/model/words.h"
#include "core/sources/users_source.h"

namespace syncscope {

KernelListing list_capture(const CaptureFile& file) {
  const CapturedLaunch& launch = file.launch();
  const Demangled signature = demangle_symbol(launch.symbol);
  KernelInfo kernel{.name = signature.name.empty() ? launch.symbol : signature.name,
                    .symbol = launch.symbol};
  for (std::size_t i = 0; i < launch.parameters.size(); ++i)
    kernel.parameters.push_back({.type = i < signature.types.size() ? signature.types[i] : "?",
                                 .size = {launch.parameters[i].size}});
  return {.file = file.path(), .kernels = {kernel}, .architecture = launch.architecture};
}

std::vector<KernelChoice> with_own_edit(KernelChoice choice) {
  const KernelSource& source = choice.source;
  const bool is_swept =
      !placeholders_in(choice.name + join(source.defines, " ") + join(source.flags, " ")).empty();
  if (!choice.from_main || !(is_swept || sets_launch_shape(choice) || !choice.arguments.empty()))
    return {choice};
  const KernelChoice original{.source = source,
                              .name = choice.name,
                              .from_main = std::exchange(choice.from_main, false),
                              .main_arguments = std::exchange(choice.main_arguments, {})};
  choice.capture = source.file;
  return {original, choice};
}

}  // namespace syncscope
