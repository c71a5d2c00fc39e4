#pragma once

#include <string_view>

#include "core/model/scalar.h"
#include "core/model/units.h"

namespace syncscope {

/// An array that numpy.save wrote. Each function throws an InputError that names the file.
class ArrayFile {
 public:
  /// Reads only its header.
  explicit ArrayFile(std::string path);

  const std::string& path() const { return path_; }
  Scalar scalar() const { return scalar_; }
  Size count() const { return count_; }
  /// Read at the first call.
  const std::string& bytes();

 private:
  [[noreturn]] void refuse(std::string_view cause) const;

  std::string path_;
  Scalar scalar_ = Scalar::f32;
  Size count_ = 1;
  Size offset_ = 0;
  std::string bytes_;
};

/// "float32", as NumPy spells it.
std::string_view numpy_name(Scalar scalar);

}  // namespace syncscope
