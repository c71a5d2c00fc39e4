#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device/array_math.h"
#include "core/model/units.h"

namespace syncscope {

/// An array of a user's code, in row-major order with no gaps.
struct Array {
  std::string name;
  ArrayView view;
  bool is_on_device = false;
  std::optional<std::vector<Size>> shape;  ///< None for a kernel's buffer, which may be too long.
  int digits = 0;             ///< Of the arithmetic behind it, which may be coarser than its type.
  Size lanes = 1;             ///< The values in an element.
  bool is_argument = false;   ///< The plan's `inputs` made it.
  bool is_output = false;     ///< It is known not to be read.
  bool is_fixed = false;      ///< Other values may be invalid, as indices and pointers would be.
  bool is_converted = false;  ///< An object of the user's gave it on demand.
  std::shared_ptr<void> owner;  ///< Set for a copy of ours.

  Bytes bytes() const { return Bytes{view.count} * size_of(view.scalar); }
};

/// What an instance computes in double precision.
struct ValuesInDouble {
  std::vector<Array> arrays;
  std::vector<Array> results;
};

/// A user's kernel, function or callable in one case, with its data. This is all that checking it
/// needs to know. Its calls throw PointError.
class Instance {
 public:
  Instance() = default;
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  virtual ~Instance() = default;

  /// The arrays that it had before it first ran: its inputs, and any buffers for its outputs.
  virtual std::size_t count_arrays() = 0;
  /// It is valid until the next run.
  virtual Array open(std::size_t index) = 0;
  /// To be called after writing to what `open` gave, which may be a copy.
  virtual void commit(std::size_t /*index*/) {}
  /// Drops the gradients that its runs have added. False if there were none.
  virtual bool drop_gradients() { return false; }

  /// Runs once, with the global random generators seeded if there is a seed. Its work may still be
  /// queued afterwards.
  virtual void run(std::optional<std::uint32_t> seed) = 0;
  /// What the last run or launch returned.
  virtual std::vector<Array> results() { return {}; }
  /// Overwrites them, and if asked its allocator's free blocks. Gives those that it has to spare,
  /// since its runs return them without writing them.
  virtual std::vector<std::size_t> poison_results(bool /*and_free_memory*/) { return {}; }

  /// None if it cannot.
  virtual std::optional<ValuesInDouble> run_in_double(std::uint32_t /*seed*/) { return {}; }
  /// Whether that run showed that inputs outside its domain would corrupt the context.
  virtual bool asserts_on_inputs() { return false; }
  /// The global settings that it has changed, with their values.
  virtual std::map<std::string, std::string> changed_settings() { return {}; }
};

}  // namespace syncscope
