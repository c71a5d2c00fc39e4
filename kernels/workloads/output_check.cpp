#include "kernels/workloads/output_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/model/element.h"
#include "core/model/errors.h"

namespace syncscope {
namespace {

Size elements_per_word(Element element) {
  if (element == Element::byte) return 4;
  return element == Element::f16 ? 2 : 1;
}

/// The element of this index, out of the word that holds it.
double decode(Element element, std::uint32_t word, Size index) {
  switch (element) {
    case Element::f32:
      return std::bit_cast<float>(word);
    case Element::f16:
      return narrow_real_value(static_cast<std::uint16_t>(word >> (index % 2 * 16)), Scalar::f16);
    case Element::byte:
      return (word >> (index % 4 * 8)) & 0xFF;
    case Element::u32:
      break;
  }
  return word;
}

std::vector<std::uint32_t> read_words(const PlacedArray& array, Size first, Size count,
                                      Stream& stream) {
  std::vector<std::uint32_t> words(count);
  stream.copy(words.data(), array.buffer->data() + first * sizeof words[0],
              Bytes{sizeof words[0]} * count);
  stream.synchronize();
  return words;
}

std::vector<double> read_elements(const PlacedArray& array, Size first, Size count,
                                  Stream& stream) {
  const Size packed = elements_per_word(array.spec.element);
  const Size first_word = first / packed;
  const auto words =
      read_words(array, first_word, (first + count - 1) / packed + 1 - first_word, stream);
  std::vector<double> values;
  values.reserve(count);
  for (Size i = first; i < first + count; ++i) {
    values.push_back(decode(array.spec.element, words[i / packed - first_word], i));
  }
  return values;
}

struct Window {
  Size first;
  Size count;
};

std::vector<Window> windows_to_check(const ArraySpec& spec) {
  // About a millisecond or two of the host's time.
  constexpr Size kTermBudget = 256 * kKi;
  constexpr Size kWindows = 48;
  const Size affordable = std::max(kTermBudget / spec.terms, 2 * kWindows);
  if (spec.count <= affordable) return {{0, spec.count}};
  const Size length = std::min<Size>(affordable / kWindows, 1024);
  const Size last = spec.count - length;
  std::vector<Window> windows{{0, length}, {last, length}};
  while (windows.size() < kWindows) {
    const Size random = Size{random_bits(1, windows.size())} << 32 | random_bits(2, windows.size());
    windows.push_back({random % last, length});
  }
  return windows;
}

void check_guard(const PlacedArray& array, Stream& stream) {
  const auto guard =
      read_words(array, array.fill.words, array.fill.stride - array.fill.words, stream);
  if (std::ranges::count(guard, kPoison) != std::ssize(guard)) {
    throw PointError(Status::wrong_result, "it wrote past the end of its output");
  }
}

double check_array(const PlacedArray& array, const Inputs& inputs, Stream& stream,
                   const std::stop_token& stop) {
  double worst = 0;
  double squares = 0;
  double checked = 0;
  for (const auto [first, count] : windows_to_check(array.spec)) {
    const std::vector<double> values = read_elements(array, first, count, stream);
    for (Size i = 0; i < count; ++i) {
      throw_if_stopped(stop);
      const Expected expected = array.spec.expect(inputs, first + i);
      const double error = std::abs(values[i] - expected.value);
      if (std::isnan(error) || error > expected.tolerance) {
        throw PointError(
            Status::wrong_result,
            fmt::format("element {} is {:.8g}, and the reference gives {:.8g} ± {:.2g}", first + i,
                        values[i], expected.value, expected.tolerance));
      }
      worst = std::max(worst, error);
      squares += expected.value * expected.value;
      ++checked;
    }
  }
  return squares > 0 ? worst / std::sqrt(squares / checked) : 0;
}

}  // namespace

double Inputs::operator()(std::size_t array, Size index) const {
  const Element element = arrays_[array].spec.element;
  return decode(element, fill_word(arrays_[array].fill, index / elements_per_word(element)), index);
}

const std::vector<double>& Inputs::result(std::size_t array) const {
  std::vector<double>& values = results_[array];
  if (values.empty()) values = read_elements(arrays_[array], 0, arrays_[array].spec.count, stream_);
  return values;
}

double check_outputs(const std::vector<PlacedArray>& arrays, const Operands& operands,
                     Stream& stream, const std::stop_token& stop) {
  const Inputs inputs(arrays, operands, stream);
  double error = 0;
  for (const PlacedArray& array : arrays) {
    if (!array.spec.expect) continue;
    check_guard(array, stream);
    error = check_array(array, inputs, stream, stop);
  }
  return error;
}

}  // namespace syncscope
