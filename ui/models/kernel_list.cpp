#include "ui/models/kernel_list.h"

#include <algorithm>
#include <utility>

#include "core/model/errors.h"
#include "core/model/symbols.h"
#include "core/sources/capture/capture_choices.h"
#include "core/sources/cuda_file/compiler.h"
#include "core/sources/cuda_file/host_functions.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/library_source.h"
#include "core/sources/python/binding.h"
#include "core/sources/python/python_listing.h"

namespace syncscope {
namespace {

bool tunes(const KernelChoice& choice, const KernelInfo& kernel) {
  return !placeholders_in(choice.name).empty() &&
         template_name(choice.name) == template_name(kernel.name);
}

/// A name that the text does not show may still be there once the file is imported.
std::string problem_of_factory(const KernelChoice& choice, const KernelInfo* function,
                               const Vocabulary& axes) {
  if (function && choice.inputs.empty())
    static_cast<void>(Binding(choice, function->parameters, axes));
  return choice.name.empty() ? std::string("This file has nothing to time. ") + kHowToMake : "";
}

bool can_launch(const KernelChoice& choice, const KernelInfo& kernel, const Vocabulary& axes) {
  // The likeliest comes first, and its axes may be typed later.
  if (is_python(choice)) return true;
  try {
    check_choice(choice, kernel, axes);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

KernelChoice guesses_for(const KernelChoice& choice, const KernelInfo& kernel,
                         const Vocabulary& axes) {
  KernelChoice guessed;
  if (uses_capture(choice)) {
    guessed.grid = guessed.block = guessed.shared = guessed.cluster = kAsCaptured;
    for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
      guessed.arguments[argument_key(kernel, i)] = kAsCaptured;
    return guessed;
  }
  if (!is_python(choice)) {
    guessed = with_guesses(choice, kernel, axes);
    hide_open_lengths(guessed, choice, kernel);
    return guessed;
  }
  if (!choice.inputs.empty()) return guessed;
  for (const KernelParameter& parameter : kernel.parameters) {
    const std::string axis = axis_for(parameter, axes);
    guessed.arguments[parameter.name] = axis.empty() ? parameter.preset : axis;
    if (axis == kSizeAxis) guessed.sizes = kFactorySizes;
  }
  return guessed;
}

}  // namespace

const KernelList::File& KernelList::file_of(const KernelRow& row) const {
  return *std::ranges::find(files_, row.choice.source, &File::source);
}

KernelList::File& KernelList::file(const KernelSource& source) {
  const auto found = std::ranges::find(files_, source, &File::source);
  return found != files_.end() ? *found : files_.emplace_back(File{source});
}

const KernelInfo& KernelList::kernel_in(const KernelListing& listing,
                                        const KernelChoice& choice) const {
  const std::string& name = choice.name;
  if (is_capture_file(choice.source.file)) return listing.kernels.at(0);
  if (is_python(choice)) return find_named(listing.functions, "call", name);
  if (choice.is_call)
    return find_function(listing, listing.failures.contains(call_of(name))
                                      ? name
                                      : filled_in(name, example_of(axes())));
  const bool is_listed = listing.instances.contains(name) || listing.failures.contains(name);
  return find_kernel(listing, is_listed ? name : filled_in(name, example_of(axes())));
}

void KernelList::set_space(Space space, bool may_compile) {
  const Coordinates before = example_of(axes());
  space_ = std::move(space);
  const Coordinates after = example_of(axes());
  for (const File& one : files_) {
    const auto has_changed = [&](const KernelRow& row) {
      const std::string& name = row.choice.name;
      return row.ticked && row.choice.source == one.source &&
             (filled_in(name, before) != filled_in(name, after) ||
              request_at(one.source, name, before).source !=
                  request_at(one.source, name, after).source);
    };
    if (may_compile && one.was_asked_for() && std::ranges::any_of(rows_, has_changed))
      compile(one.source);
  }
  Q_EMIT relisted();
}

const KernelInfo* KernelList::info_of(const KernelRow& row) const {
  const std::optional<KernelListing>& listing = file_of(row).listing;
  try {
    return listing ? &kernel_in(*listing, row.choice) : nullptr;
  } catch (const InputError&) {
    return nullptr;
  }
}

std::optional<std::size_t> KernelList::launcher_row(const KernelRow& row) const {
  const KernelInfo* const kernel = info_of(row);
  const std::optional<KernelListing>& listing = file_of(row).listing;
  const KernelInfo* const launcher =
      kernel && listing && !kernel->is_host && !uses_capture(as_run(row))
          ? launcher_of(*kernel, *listing)
          : nullptr;
  for (std::size_t i = 0; launcher && i < rows_.size(); ++i) {
    if (info_of(rows_[i]) == launcher) return i;
  }
  return std::nullopt;
}

const KernelRow* KernelList::only_capture() const {
  const auto is_one = [](const KernelRow& row) {
    return row.ticked && (row.choice.from_main || is_capture_file(row.choice.source.file));
  };
  return std::ranges::count_if(rows_, is_one) == 1 ? &*std::ranges::find_if(rows_, is_one)
                                                   : nullptr;
}

KernelChoice KernelList::as_run(const KernelRow& row) const {
  KernelChoice choice = row.choice;
  const KernelRow* const capture = only_capture();
  if (capture && !uses_capture(choice) && !choice.is_call && !is_python(choice))
    choice.capture = capture->choice.source.file;
  return choice;
}

KernelChoice KernelList::guesses_of(const KernelRow& row) const {
  const KernelInfo* const kernel = info_of(row);
  const KernelChoice choice = as_run(row);
  if (!uses_capture(choice) && (!kernel || kernel->symbol.empty())) return {};
  return guesses_for(choice, kernel ? *kernel : KernelInfo(), axes());
}

std::string KernelList::captured_name(const std::string& file) const {
  for (const KernelRow& row : rows_) {
    const KernelInfo* const kernel = row.choice.source.file == file ? info_of(row) : nullptr;
    if (kernel && uses_capture(row.choice)) return kernel->name;
  }
  return {};
}

void KernelList::read_capture(File& capture) {
  capture.error.clear();
  try {
    capture.listing = list_capture(CaptureFile(capture.source.file));
  } catch (const InputError& error) {
    // One that is not here may be on the machine that runs it.
    if (std::filesystem::exists(capture.source.file)) capture.error = error.what();
  }
}

std::string KernelList::problem_of(const KernelRow& row) const {
  const File& known = file_of(row);
  if (is_capture_file(known.source.file)) return known.error;
  if (!known.listing || known.ticket != 0 || !known.error.empty() || row.choice.from_main)
    return {};
  try {
    if (is_python(row.choice)) return problem_of_factory(row.choice, info_of(row), axes());
    axes_compiled_in(row.choice.source, row.choice.name, space_);
    const KernelInfo& kernel = kernel_in(*known.listing, row.choice);
    // The capture has an edit's arguments.
    if (uses_capture(as_run(row))) return {};
    // Its types may be aliases, which only compiling it resolves.
    if (!kernel.is_declared_only || kernel.symbol.empty()) check_choice(row.choice, kernel, axes());
    return {};
  } catch (const InputError& error) {
    return error.what();
  }
}

std::vector<KernelChoice> KernelList::ticked() const {
  std::vector<KernelChoice> choices;
  for (const KernelRow& row : rows_) {
    if (!row.ticked) continue;
    // An instance that does not compile fails alone, and the rest run.
    const std::optional<KernelListing>& listing = file_of(row).listing;
    const bool fails_alone = listing && listing->failures.contains(instance_name(row.choice));
    if (const std::string problem = problem_of(row); !problem.empty() && !fails_alone)
      throw InputError(problem);
    std::ranges::copy(with_own_edit(as_run(row)), std::back_inserter(choices));
  }
  return choices;
}

bool KernelList::is_compiling() const {
  return std::ranges::any_of(files_, [](const File& one) { return one.ticket != 0; });
}

void KernelList::announce() {
  Q_EMIT relisted();
  Q_EMIT changed();
}

void KernelList::open(const KernelSource& source) {
  const auto same =
      std::ranges::find(files_, source.file, [](const File& one) { return one.source.file; });
  if (same != files_.end()) return compile(same->source);
  const KernelRow* const capture = only_capture();
  const bool is_edit = capture && !is_python_file(source.file) && !is_capture_file(source.file);
  rows_.push_back({{source, is_edit ? captured_name(capture->choice.source.file) : ""}, true});
  compile(source);
}

void KernelList::show_choices(const std::vector<KernelChoice>& choices) {
  rows_.clear();
  std::erase_if(files_, [&](const File& one) {
    return std::ranges::count(choices, one.source, &KernelChoice::source) == 0;
  });
  for (const KernelChoice& choice : choices) {
    rows_.push_back({choice, true});
    if (File& its = file(choice.source); is_capture_file(choice.source.file)) read_capture(its);
  }
  for (KernelRow& row : rows_) {
    if (row.choice.name.empty()) row.choice.name = captured_name(row.choice.capture);
  }
  for (const File& one : files_) {
    if (one.listing) add_rows(one.source, *one.listing);
  }
  announce();
}

void KernelList::close(const KernelSource& source) {
  std::erase_if(rows_, [&](const KernelRow& row) { return row.choice.source == source; });
  std::erase_if(files_, [&](const File& one) { return one.source == source; });
  announce();
}

void KernelList::compile(const KernelSource& source) {
  if (is_capture_file(source.file)) {
    read_capture(file(source));
    return announce();
  }
  std::vector<KernelChoice> choices;
  for (const KernelRow& row : rows_) {
    if (row.ticked) choices.push_back(row.choice);
  }
  File& wanted = file(source);
  wanted.ticket = ++tickets_;
  wanted.compiler = std::jthread([this, source, instances = instances_asked_of(source, choices),
                                  architecture = architecture_, space = space_,
                                  ticket = wanted.ticket](const std::stop_token& stop) {
    std::optional<KernelListing> listing;
    std::string error;
    try {
      listing = is_python_file(source.file)
                    ? list_python_file(source)
                    : list_kernels(source, instances, {architecture, {}, stop}, space);
    } catch (const std::exception& failure) {
      error = failure.what();
    }
    QMetaObject::invokeMethod(
        this, [this, ticket, listing, error] { take(ticket, listing, error); },
        Qt::QueuedConnection);
  });
  announce();
}

void KernelList::take(int ticket, std::optional<KernelListing> listing, const std::string& error) {
  const auto asked = std::ranges::find(files_, ticket, &File::ticket);
  if (asked == files_.end()) return;
  asked->ticket = 0;
  asked->error = error;
  // After a slip in the editor the last good listing stays, and the settings with it.
  if (listing) add_rows(asked->source, asked->listing.emplace(*std::move(listing)));
  announce();
}

void KernelList::adopt(const std::vector<KernelListing>& listings) {
  for (File& one : files_) {
    const auto found = std::ranges::find(listings, one.source.file, &KernelListing::file);
    if (one.listing || found == listings.end()) continue;
    one.error.clear();
    add_rows(one.source, one.listing.emplace(*found));
    announce();
  }
}

void KernelList::add_rows(const KernelSource& source, const KernelListing& listing) {
  const auto is_its = [&](const KernelRow& row) { return row.choice.source == source; };
  const auto is_untouched = [&](const KernelRow& row) {
    return row.choice ==
           KernelChoice{.source = source, .name = row.choice.name, .is_call = row.choice.is_call};
  };
  if ((listing.kernels.empty() && listing.functions.empty()) || is_capture_file(source.file))
    return;
  // A file that has just been opened stands in the list as one ticked row with no name.
  bool wants_a_tick = std::erase_if(rows_, [&](const KernelRow& row) {
                        return row.ticked && row.choice == KernelChoice{source};
                      }) > 0;
  std::erase_if(rows_, [&](const KernelRow& row) {
    return !row.ticked && is_untouched(row) && !info_of(row);
  });
  // Functions first, since they have their authors' launches.
  for (const auto* list : {&listing.functions, &listing.kernels}) {
    for (const KernelInfo& kernel : *list) {
      if (std::ranges::any_of(rows_, [&](const KernelRow& row) {
            return is_its(row) && (tunes(row.choice, kernel) || info_of(row) == &kernel);
          }))
        continue;
      KernelRow& added = rows_.emplace_back(
          KernelRow{{.source = source, .name = kernel.name, .is_call = kernel.is_host}});
      added.ticked = wants_a_tick && can_launch(added.choice, kernel, axes());
      wants_a_tick = wants_a_tick && !added.ticked;
    }
  }
}

void KernelList::set_row(std::size_t index, KernelRow row) {
  const KernelRow old = std::exchange(rows_.at(index), std::move(row));
  const KernelRow& now = rows_[index];
  const bool is_newly_wanted = now.ticked && (!old.ticked || old.choice.name != now.choice.name);
  // It may be a function, or an instance of a template, that is not compiled yet.
  if (is_newly_wanted && file_of(now).listing &&
      (!info_of(now) || info_of(now)->is_declared_only || !file_of(now).error.empty()))
    return compile(now.choice.source);
  Q_EMIT changed();
}

void KernelList::change_source(const KernelSource& from, const KernelSource& to) {
  for (KernelRow& row : rows_) {
    if (row.choice.source == from) row.choice.source = to;
  }
  if (from != to) std::erase_if(files_, [&](const File& one) { return one.source == from; });
  compile(to);
}

}  // namespace syncscope
