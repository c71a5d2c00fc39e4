#include "app/audit/python_subtractions.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

#include "app/audit/call_arguments.h"
#include "app/audit/python_sites.h"
#include "app/audit/trace_writer.h"

namespace syncscope::recorder {
namespace {

using Subtract = PythonObject* (*)(PythonObject*, PythonObject*);

/// A Bloom filter, since a start may be subtracted a million reads later. The analysis drops what
/// only seems to be a read.
class ReadValues {
 public:
  void add(std::int64_t value) { words_[word_of(value)] |= bits_of(value); }
  bool may_have(std::int64_t value) const {
    return (words_[word_of(value)] & bits_of(value)) == bits_of(value);
  }

 private:
  static std::uint64_t mixed(std::int64_t value) {
    return static_cast<std::uint64_t>(value) * 0x9E37'79B9'7F4A'7C15;
  }
  static std::size_t word_of(std::int64_t value) { return mixed(value) >> 49; }
  static std::uint64_t bits_of(std::int64_t value) {
    return std::uint64_t{1} << (mixed(value) >> 43 & 63) | std::uint64_t{1}
                                                               << (mixed(value) >> 37 & 63);
  }

  std::array<std::uint64_t, 1 << 15> words_{};
};

struct Subtractions {
  const PythonApi& api;
  PythonObject* date_type;
  PythonObject* made_unstarted;  ///< The hook's function.
  int opcode;                    ///< BINARY_OP, or zero if this interpreter needs no help.
  std::size_t code_offset;       ///< Of the instructions in a code object.
  PythonObject* microsecond = api.intern("microsecond");
  PythonObject* frame_code = api.intern("f_code");
  PythonObject* frame_instruction = api.intern("f_lasti");
  PythonObject* bytecode = api.intern("co_code");
  std::array<Subtract, 3> originals{};  ///< Of float, int and datetime.
  ReadValues values;
  std::int64_t records_left = 0;  ///< A loop over old reads must not fill the trace.
  std::unordered_map<PythonObject*, std::vector<std::size_t>> counters;  ///< By code object.
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> asked;  ///< By instruction and site.
};

// Never freed: the program's threads may run on while it exits.
constinit Subtractions* subtractions = nullptr;

PythonObject* type_of_object(PythonObject* object) { return argument<PythonObject*>(object, 1); }

/// Zero for what cannot be a read.
std::int64_t nanoseconds_in(const PythonApi& api, PythonObject* number) {
  if (type_of_object(number) == api.int_type) {
    int overflow = 0;
    return std::max<std::int64_t>(api.to_integer(number, &overflow), 0);
  }
  const double seconds = api.to_double(number);
  return seconds > 0 && seconds < 9e9 ? static_cast<std::int64_t>(seconds * 1e9) : 0;
}

std::int64_t operand_value(const Subtractions& state, PythonObject* operand) {
  if (type_of_object(operand) != state.date_type) return nanoseconds_in(state.api, operand);
  return Reference::to(state.api, operand).attribute(state.microsecond).number() * 1000;
}

/// A number for the running instruction, which this also keeps generic.
std::uint32_t running_instruction(const Subtractions& state) {
  const Reference frame = Reference::to(state.api, state.api.current_frame());
  const Reference code = frame.attribute(state.frame_code);
  if (code.get()) keep_subtractions_generic(state.api, code.get());
  return static_cast<std::uint32_t>(
      reinterpret_cast<std::uintptr_t>(code.get()) * 4099 +
      static_cast<std::uintptr_t>(frame.attribute(state.frame_instruction).number()));
}

/// Asking takes time, so only the first short measurements with no CUDA call are looked at.
bool has_left_unstarted(Subtractions& state, const wire::Subtraction& made) {
  constexpr std::int64_t kShort = 1'000'000;
  constexpr int kMostAsked = 2;
  const std::uint32_t site = this_thread().idle_site;
  return site != 0 && made.difference > 0 && made.difference < kShort &&
         state.asked[{made.head.id, site}]++ < kMostAsked &&
         Reference::to(state.api, state.made_unstarted)().number() == 1;
}

void note_subtraction(PythonObject* left, PythonObject* right) {
  Subtractions& state = *subtractions;
  wire::Subtraction made{.minuend = operand_value(state, left),
                         .subtrahend = operand_value(state, right)};
  const bool has_left = made.minuend != 0 && state.values.may_have(made.minuend);
  const bool has_right = made.subtrahend != 0 && state.values.may_have(made.subtrahend);
  if (!has_left && !has_right) return;
  const Entry entry;
  if (!entry) return;
  made.head.id = running_instruction(state);
  if (!has_left || !has_right || state.records_left == 0) return;
  --state.records_left;
  made.at = now();
  if (type_of_object(left) == state.date_type) {
    made.head.kind = static_cast<std::uint8_t>(wire::Clock::date);
  } else if (type_of_object(left) == state.api.int_type) {
    made.difference = std::abs(made.minuend - made.subtrahend);
  } else {
    made.difference =
        std::llround(std::abs(state.api.to_double(left) - state.api.to_double(right)) * 1e9);
  }
  made.left_unstarted = has_left_unstarted(state, made) ? 1 : 0;
  write_whole(made);
}

template <std::size_t kIndex>
PythonObject* subtract(PythonObject* left, PythonObject* right) {
  const std::array types{subtractions->api.float_type, subtractions->api.int_type,
                         subtractions->date_type};
  if (type_of_object(left) == types[kIndex] && type_of_object(right) == types[kIndex])
    note_subtraction(left, right);
  return subtractions->originals[kIndex](left, right);
}

/// Takes the place of the type's nb_subtract, which every CPython 3 keeps at these indices.
template <std::size_t kIndex>
void follow_type(PythonObject* type) {
  constexpr std::size_t kAsNumber = 12;
  constexpr std::size_t kSubtract = 1;
  if (Subtract& original = subtractions->originals[kIndex]; !original)
    original = std::exchange(argument<Subtract*>(type, kAsNumber)[kSubtract], subtract<kIndex>);
}

std::vector<std::size_t> counters_in(const Subtractions& state, PythonObject* code) {
  constexpr unsigned char kMinus = 10;
  constexpr unsigned char kMinusInPlace = 23;
  const Reference bytes = Reference::to(state.api, code).attribute(state.bytecode);
  if (!bytes.get()) return {};
  const auto* const words =
      reinterpret_cast<const unsigned char*>(state.api.bytes_text(bytes.get()));
  const auto size = static_cast<std::size_t>(state.api.length(bytes.get()));
  std::vector<std::size_t> counters;
  for (std::size_t at = 0; at + 4 <= size; at += 2) {
    if (words[at] == state.opcode && (words[at + 1] == kMinus || words[at + 1] == kMinusInPlace))
      counters.push_back(at + 2);
  }
  return counters;
}

}  // namespace

std::int64_t value_of_read(const PythonApi& api, PythonObject* result) {
  if (subtractions && type_of_object(result) == api.int_type) follow_type<1>(api.int_type);
  if (subtractions) follow_type<0>(api.float_type);
  return nanoseconds_in(api, result);
}

void expect_subtraction_of(std::int64_t value) {
  constexpr int kMostUsesOfARead = 8;
  if (!subtractions) return;
  subtractions->values.add(value);
  subtractions->records_left += kMostUsesOfARead;
}

void keep_subtractions_generic(const PythonApi& api, PythonObject* code) {
  if (!subtractions || subtractions->opcode == 0) return;
  const auto [known, is_new] = subtractions->counters.try_emplace(code);
  if (is_new) {
    // So that its address is not used again.
    api.hold(code);
    known->second = counters_in(*subtractions, code);
  }
  // The word after the instruction counts down to its specialisation, and any value is valid there.
  constexpr std::uint16_t kLongestWait = 0xFFF0;
  for (const std::size_t at : known->second)
    std::memcpy(reinterpret_cast<char*>(code) + subtractions->code_offset + at, &kLongestWait, 2);
}

extern "C" void syncscope_audit_follow_subtractions(PythonObject* date_type,
                                                    PythonObject* made_unstarted, int opcode,
                                                    int code_offset) {
  const PythonApi& api = start_python();
  if (!api.is_whole || request().is_profile || subtractions) return;
  api.hold(date_type);
  api.hold(made_unstarted);
  subtractions = new Subtractions{api, date_type, made_unstarted, opcode,
                                  static_cast<std::size_t>(code_offset)};
  follow_type<2>(date_type);
}

}  // namespace syncscope::recorder
