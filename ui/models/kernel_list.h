#pragma once

#include <QObject>
#include <list>
#include <optional>
#include <thread>

#include "core/model/space.h"
#include "core/model/user_kernel.h"

namespace syncscope {

/// The guess for whatever a captured launch settles.
inline constexpr const char* kAsCaptured = "As captured";

struct KernelRow {
  KernelChoice choice;
  bool ticked = false;
};

/// The host functions, kernels and captured launches of the user's files. It compiles off the
/// window's thread, and only when asked.
class KernelList : public QObject {
  Q_OBJECT

 public:
  /// What is known of one file, compiled one way.
  struct File {
    KernelSource source;
    std::optional<KernelListing> listing;
    std::string error;
    int ticket = 0;  ///< Of the compile in flight; 0 with none.
    std::jthread compiler;

    bool was_asked_for() const { return listing || ticket != 0 || !error.empty(); }
  };

  const std::vector<KernelRow>& rows() const { return rows_; }
  const File& file_of(const KernelRow& row) const;
  /// Null until its file has been compiled, or if the file has no such kernel.
  const KernelInfo* info_of(const KernelRow& row) const;
  /// The row of the host function that launches a row's kernel.
  std::optional<std::size_t> launcher_row(const KernelRow& row) const;
  /// A kernel that is ticked beside one captured launch is an edit of it.
  KernelChoice as_run(const KernelRow& row) const;
  /// What its empty fields stand for. Nothing until its file has been compiled.
  KernelChoice guesses_of(const KernelRow& row) const;
  /// Why it cannot be launched as it is set; empty if nothing is known against it.
  std::string problem_of(const KernelRow& row) const;
  /// Throws an InputError for the first that has a problem.
  std::vector<KernelChoice> ticked() const;
  bool is_compiling() const;

  void set_architecture(std::string architecture) { architecture_ = std::move(architecture); }
  const Vocabulary& axes() const { return space_.vocabulary(); }
  /// A file that has been compiled is compiled again if it has these axes in braces.
  void set_space(Space space, bool may_compile);
  /// Adds a file, compiles it, and ticks its first function that can run, or else its first such
  /// kernel.
  void open(const KernelSource& source);
  /// Takes a plan's kernels in place of all others, and compiles nothing.
  void show_choices(const std::vector<KernelChoice>& choices);
  void close(const KernelSource& source);
  void compile(const KernelSource& source);
  /// Takes what a run has compiled, perhaps on another machine, for files that have no listing.
  void adopt(const std::vector<KernelListing>& listings);

  void set_row(std::size_t index, KernelRow row);
  /// Changes how a file is compiled, and compiles it.
  void change_source(const KernelSource& from, const KernelSource& to);

 Q_SIGNALS:
  void changed();
  /// Rows or their kernels have changed, beyond what the user typed.
  void relisted();

 private:
  File& file(const KernelSource& source);
  const KernelRow* only_capture() const;
  /// The kernel of a capture in the list. Empty if that is not known.
  std::string captured_name(const std::string& file) const;
  static void read_capture(File& capture);
  void take(int ticket, std::optional<KernelListing> listing, const std::string& error);
  void add_rows(const KernelSource& source, const KernelListing& listing);
  void announce();
  /// Throws InputError.
  const KernelInfo& kernel_in(const KernelListing& listing, const KernelChoice& choice) const;

  std::vector<KernelRow> rows_;
  std::string architecture_;
  Space space_;
  int tickets_ = 0;
  std::list<File> files_;
};

}  // namespace syncscope
