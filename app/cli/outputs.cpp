#include "app/cli/outputs.h"

#include "app/program.h"
#include "core/io/csv.h"
#include "core/io/files.h"
#include "core/io/recording_file.h"
#include "core/io/text_report.h"
#include "core/model/errors.h"

namespace syncscope {

void Outputs::check() const {
  if ((csv == "-" ? 1 : 0) + (save == "-" ? 1 : 0) + (json ? 1 : 0) > 1) {
    throw InputError("Only one of --json, --csv - and --save - can have standard output.");
  }
  if (!csv.empty() && csv == save) throw InputError("--csv and --save name the same file.");
  for (const std::string& path : {csv, save}) {
    if (!path.empty() && path != "-") require_writable(path);
  }
}

bool Outputs::write(const Recording& recording) const {
  bool written = true;
  const auto send = [&](const std::string& path, std::string (*format)(const Recording&)) {
    try {
      if (path == "-") return print_result(format(recording));
      if (!path.empty()) write_file(path, format(recording));
    } catch (const InputError& error) {
      say(error.what());
      written = false;
    }
  };
  send(csv, format_csv);
  send(save, format_recording);
  if (json) {
    send("-", format_json_report);
  } else if (csv != "-" && save != "-") {
    send("-", format_text_report);
  }
  return written;
}

}  // namespace syncscope
