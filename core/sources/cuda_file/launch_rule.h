#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device/loaded_kernel.h"
#include "core/model/own_kernel.h"
#include "core/sources/cuda_file/expression.h"
#include "core/sources/cuda_file/value_type.h"

namespace syncscope {

/// One parameter's argument at one size: a buffer, or else the bytes of a value.
struct LaunchArgument {
  std::string key;
  std::vector<std::byte> value;
  std::optional<ElementFill> fill;
  Size count = 0;  ///< The scalars in the buffer: four for each float4.
  Size lanes = 1;

  Bytes bytes() const { return fill ? Bytes{count} * size_of(fill->scalar) : Bytes{}; }
};

struct OwnLaunch {
  LaunchShape shape;
  std::vector<LaunchArgument> arguments;
  double bytes = 0;
  double flops = 0;
};

/// A pointer's text is "LENGTH:FILL", and either half may be left out.
struct BufferText {
  std::string length;
  std::string fill;
};

BufferText split_buffer_text(std::string_view text);

/// How a kernel is launched at any size: the texts of a choice, read and checked.
class LaunchRule {
 public:
  /// The choice has its guesses. Throws an InputError that names the field.
  LaunchRule(const KernelChoice& choice, const KernelInfo& kernel);

  /// With `threads` the block's last extent changes so that it has that many. Throws InputError
  /// for what does not work out at this size.
  OwnLaunch at(Size n, std::optional<Size> threads = {}) const;
  /// The choice's list of block sizes.
  const std::vector<Size>& blocks() const { return blocks_; }
  std::optional<double> tolerance() const { return tolerance_; }

 private:
  struct ArgumentRule {
    std::string key;
    ValueType type;
    Bytes size;
    std::vector<Expression> values;  ///< For each lane; with none, it is all zeros.
    std::optional<Expression> length;
    FillKind fill = FillKind::random;
  };

  static ArgumentRule read_argument(const std::string& key, const KernelParameter& parameter,
                                    const std::string& text);
  static LaunchArgument supply(const ArgumentRule& rule, const ExpressionValues& values);

  std::vector<Expression> block_;
  std::vector<Expression> grid_;
  Expression shared_;
  Expression bytes_;
  Expression flops_;
  std::vector<Size> blocks_;
  std::optional<double> tolerance_;
  std::vector<ArgumentRule> arguments_;
};

}  // namespace syncscope
