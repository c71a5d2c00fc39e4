#include "core/sources/cuda_file/launch_rule.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/model/errors.h"
#include "core/model/format.h"
#include "core/model/size_list.h"
#include "core/model/words.h"
#include "core/sources/cuda_file/launch_guess.h"
#include "core/sources/cuda_file/parameter_names.h"
#include "core/sources/users_source.h"

namespace syncscope {
namespace {

constexpr double kMostExtent = 0x7FFFFFFF;

std::vector<Expression> read_extents(const std::string& text, const char* field,
                                     const Vocabulary& known) {
  std::vector<Expression> extents;
  for (const std::string_view part :
       split_outside_brackets(text.empty() ? std::string_view("1") : text))
    extents.emplace_back(part, field, known);
  if (extents.empty() || extents.size() > 3) {
    throw InputError(fmt::format("{}: expected one, two or three dimensions, but found {}.", field,
                                 in_quotes(text)));
  }
  return extents;
}

Extents extents_at(const std::vector<Expression>& rules, const Coordinates& values) {
  Extents extents{1, 1, 1};
  for (std::size_t i = 0; i < rules.size(); ++i)
    extents.at(i) = static_cast<unsigned>(rules[i].whole(values, 1, kMostExtent));
  return extents;
}

Expression optional_expression(const std::string& text, const char* field,
                               const Vocabulary& known) {
  return {trimmed(text).empty() ? "0" : text, field, known};
}

/// "block" is the product of "block.x", "block.y" and "block.z".
void set_extents(Coordinates& values, const std::string& name, const Extents& extents) {
  values[name] = product_of(extents);
  for (std::size_t i = 0; i < extents.size(); ++i) values[name + "." + "xyz"[i]] = extents.at(i);
}

Vocabulary with_device(Vocabulary known) {
  for (const char* name : kMultiprocessorNames) known.try_emplace(name, std::vector<Value>{1});
  return known;
}

std::string cluster_text(const KernelChoice& choice, const KernelInfo& kernel) {
  return trimmed(choice.cluster).empty() ? fmt::format("{}", fmt::join(kernel.cluster, ","))
                                         : choice.cluster;
}

/// Less than one element is a fill that was taken for a length.
Size length_at(const Expression& rule, const std::string& key, const Coordinates& values) {
  const double real = rule.value(values);
  const double length = rule.whole(values, 0, static_cast<double>(kLargestSize));
  if ((length > 0 || real == 0) && (!rule.names().empty() || std::abs(real - length) < 1e-9))
    return static_cast<Size>(length);
  throw InputError(fmt::format(
      "argument {0}: its length is {1}, which is not a whole number. To fill the buffer with {1}, "
      "write {0}=:{1}.",
      key, real));
}

Vocabulary with_extents(Vocabulary known, const std::string& name) {
  for (const char* part : {"", ".x", ".y", ".z"}) known[name + part] = {1};
  return known;
}

/// One word that is neither a fill nor a name in expressions.
bool is_misspelt_fill(const std::string& text, const Vocabulary& known) {
  const auto is_letter = [](char c) { return is_word_character(c) && c > '9'; };
  return text.size() > 1 && std::ranges::all_of(text, is_letter) && text != "zero" &&
         text != "inf" && !known.contains(text);
}

std::vector<Expression> read_lanes(const std::string& text, const std::string& field, Size lanes,
                                   const Vocabulary& known) {
  std::vector<Expression> values;
  for (const std::string_view part : split_outside_brackets(text))
    values.emplace_back(part == "true" ? "1" : part == "false" ? "0" : part, field, known);
  if (values.size() == lanes) return values;
  throw InputError(fmt::format("{}: expected {}, but found {} in {}.", field,
                               format_plural(lanes, "value"), values.size(), in_quotes(text)));
}

double scalar_value(const Expression& rule, Scalar scalar, const Coordinates& values) {
  if (is_real(scalar)) return rule.value(values);
  const auto [least, most] = range_of(scalar);
  return rule.whole(values, least, most);
}

[[noreturn]] void refuse_parameter(const std::string& key, const KernelParameter& parameter,
                                   std::string_view advice) {
  throw InputError(
      fmt::format("argument {}: SyncScope cannot create a {}. {}", key, parameter.type, advice));
}

}  // namespace

LaunchRule::ArgumentRule LaunchRule::read_argument(const std::string& key,
                                                   const KernelParameter& parameter,
                                                   const std::string& text,
                                                   const Vocabulary& known) {
  const std::string field = "argument " + key;
  ArgumentRule rule{key, value_type_of(parameter), parameter.size};
  const ValueType& type = rule.type;
  if (text == (type.pointers > 0 ? "null" : "zero") || (type.is_handle && text == kProvidedHandle))
    return rule;
  if (type.is_handle)
    refuse_parameter(key, parameter,
                     "Leave it out, and SyncScope passes its own to a host function.");
  if (type.pointers > 1 || (type.pointers > 0 && parameter.type.ends_with(')')))
    refuse_parameter(key, parameter, "Give \"null\" if the kernel does not dereference it.");
  if (type.pointers == 0) {
    if (!type.scalar) {
      refuse_parameter(key, parameter,
                       "Give \"zero\" if all its bytes may be zero, or add a kernel or a function "
                       "that takes its members as separate parameters.");
    }
    rule.values = read_lanes(text, field, type.lanes, known);
    return rule;
  }
  BufferText parts = split_buffer_text(text);
  if (is_array_file(parts.fill)) {
    rule.file = std::make_shared<ArrayFile>(parts.fill);
    if (type.scalar && type.scalar != rule.file->scalar()) {
      throw InputError(fmt::format("{}: {} holds {}, but a {} needs {}.", field, parts.fill,
                                   numpy_name(rule.file->scalar()), parameter.type,
                                   numpy_name(*type.scalar)));
    }
    if (parts.length.empty())
      parts.length =
          std::to_string(rule.file->count() * size_of(rule.file->scalar()) / type.bytes());
  }
  if (parts.length.empty()) {
    refuse_parameter(key, parameter,
                     "The size of its elements is unknown, so give its length in bytes, such as "
                     "\"16*n:zero\".");
  }
  if (rule.length.emplace(parts.length, field, known).names().empty())
    length_at(*rule.length, key, {});
  if (!rule.file) read_fill(rule, parts, known);
  return rule;
}

void LaunchRule::read_fill(ArgumentRule& rule, const BufferText& text, const Vocabulary& known) {
  const std::string field = "argument " + rule.key;
  const std::string& fill = text.fill;
  const auto inside = [&] {
    return fill.substr(fill.find('(') + 1, fill.size() - fill.find('(') - 2);
  };
  const auto is_call_of = [&](const char* name) {
    return fill.starts_with(name + std::string("(")) && fill.ends_with(')');
  };
  if (fill == "random") {
    rule.fill = FillKind::random;
  } else if (fill == "ramp" || is_call_of("offsets")) {
    rule.fill = FillKind::ramp;
    rule.values.emplace_back(fill == "ramp" ? "1" : inside(), field, known);
  } else if (fill == "sorted" || is_call_of("sorted")) {
    rule.fill = FillKind::sorted;
    const std::string usual = rule.type.is_integer() ? "0," + text.length : "-1,1";
    rule.values = read_lanes(fill == "sorted" ? usual : inside(), field, 2, known);
  } else if (fill.starts_with("index")) {
    rule.fill = FillKind::index;
    rule.values.emplace_back(fill == "index" ? text.length : fill.substr(5), field, known);
  } else if (is_call_of("range")) {
    rule.fill = FillKind::range;
    rule.values = read_lanes(inside(), field, 2, known);
  } else if (is_misspelt_fill(fill, known)) {
    reject_name(field, fill,
                {"random", "zero", "ramp", "index(BOUND)", "range(LOW,HIGH)", "sorted",
                 "offsets(STEP)", "FILE.npy"});
  } else {
    rule.fill = FillKind::constant;
    rule.values.emplace_back(fill == "zero" ? "0" : fill, field, known);
  }
}

void LaunchRule::read_constants(const KernelChoice& choice, const KernelInfo& kernel) {
  for (std::size_t i = 0; i < kernel.constants.size(); ++i) {
    const KernelParameter& constant = kernel.constants[i];
    const std::string& key = kernel.unset_constants.at(i);
    const auto given = choice.arguments.find(key);
    if (given == choice.arguments.end()) continue;
    // It has its own length, so a bare value is its fill.
    const BufferText text = split_buffer_text(given->second);
    const Size length = constant.size.count / value_type_of(constant).bytes();
    if (!text.length.empty() && !text.fill.empty())
      throw InputError(fmt::format(
          "argument {}: a __constant__ variable has a fixed length, here {}. Give only its fill.",
          key, length));
    constants_.emplace(
        constant.name,
        read_argument(key, constant, fmt::format("{}:{}{}", length, text.length, text.fill),
                      known_));
  }
}

LaunchRule::LaunchRule(const KernelChoice& choice, const KernelInfo& kernel, const Vocabulary& axes)
    : known_(with_extents(with_extents(with_device(axes), "block"), "grid")),
      block_(read_extents(choice.block, "block", with_device(axes))),
      grid_(read_extents(choice.grid, "grid", with_extents(with_device(axes), "block"))),
      cluster_(read_extents(cluster_text(choice, kernel), "cluster", axes)),
      is_cooperative_(kernel.is_cooperative),
      shared_(optional_expression(choice.shared, "shared", known_)),
      bytes_(optional_expression(choice.bytes, "bytes", known_)),
      flops_(optional_expression(choice.flops, "flops", known_)) {
  read_constants(choice, kernel);
  const std::vector<Size> blocks =
      parse_sizes(trimmed(choice.blocks).empty() ? "1" : choice.blocks, "blocks");
  if (blocks.front() == 0 || blocks.back() > kMostBlockThreads)
    throw InputError(
        fmt::format("blocks: a block must have from 1 to {} threads.", kMostBlockThreads));
  tolerance_ = tolerance_of(choice);
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    keys.push_back(argument_key(kernel, i));
  for (const auto& [key, text] : choice.arguments) {
    if (std::ranges::count(keys, key) + std::ranges::count(kernel.unset_constants, key) > 0)
      continue;
    throw InputError(fmt::format("arguments: {} is not a parameter of {}, or was given twice.",
                                 in_quotes(key), signature_of(kernel)));
  }
  for (std::size_t i = 0; i < keys.size(); ++i)
    arguments_.push_back(
        read_argument(keys[i], kernel.parameters[i], choice.arguments.at(keys[i]), known_));
}

LaunchArgument LaunchRule::supply(const ArgumentRule& rule, const Coordinates& values) {
  const Scalar scalar = rule.type.scalar.value_or(Scalar::u8);
  LaunchArgument argument{.key = rule.key, .lanes = rule.type.lanes};
  if (!rule.length) {
    for (const Expression& lane : rule.values) {
      argument.number = scalar_value(lane, scalar, values);
      append_scalar(argument.value, scalar, argument.number);
    }
    argument.value.resize(std::max<Size>(argument.value.size(), rule.size.count));
    return argument;
  }
  argument.count = capped_product(length_at(*rule.length, rule.key, values), rule.type.lanes);
  argument.file = rule.file;
  if (rule.file &&
      argument.count > rule.file->count() * size_of(rule.file->scalar()) / size_of(scalar)) {
    throw InputError(fmt::format("argument {}: the buffer needs {}, but {} has only {}.", rule.key,
                                 format_plural(argument.count, "value"), rule.file->path(),
                                 rule.file->count()));
  }
  ElementFill fill{scalar, rule.fill};
  if (rule.fill == FillKind::constant) fill.value = scalar_value(rule.values[0], scalar, values);
  if (rule.fill == FillKind::index) {
    const double most = range_of(is_real(scalar) ? Scalar::u64 : scalar).second;
    fill.value = rule.values[0].whole(values, 1, most + 1);
  }
  if (rule.fill == FillKind::ramp) fill.value = rule.values[0].whole(values, 0, kMostExtent);
  if (rule.fill == FillKind::range || rule.fill == FillKind::sorted) {
    fill.length = std::max<Size>(argument.count, 1);
    fill.value = scalar_value(rule.values[0], scalar, values);
    fill.end = is_real(scalar) ? rule.values[1].value(values)
                               : rule.values[1].whole(values, range_of(scalar).first,
                                                      range_of(scalar).second + 1);
    if (fill.end <= fill.value || std::isinf(fill.end - fill.value))
      throw InputError(fmt::format(
          "argument {}: a range needs two finite bounds, with the lower one first.", rule.key));
  }
  argument.fill = fill;
  return argument;
}

LaunchRule::Reads LaunchRule::reads() const {
  Reads reads;
  const auto note = [](std::set<std::string>& names, std::span<const Expression> expressions) {
    for (const Expression& one : expressions) names.insert(one.names().begin(), one.names().end());
  };
  note(reads.grid, grid_);
  note(reads.block, block_);
  note(reads.block, cluster_);
  for (const auto& [symbol, rule] : constants_) note(reads.values, rule.values);
  note(reads.block, {&shared_, 1});
  for (const Expression* count : {&bytes_, &flops_}) note(reads.counts, {count, 1});
  for (const ArgumentRule& rule : arguments_) {
    note(!rule.length && names_a_tuning(name_in_words(rule.key)) ? reads.block : reads.values,
         rule.values);
    if (rule.length) note(reads.lengths, {&*rule.length, 1});
  }
  return reads;
}

KernelLaunch LaunchRule::at(Coordinates values) const {
  KernelLaunch launch;
  for (const char* name : kMultiprocessorNames) values.try_emplace(name, 1);
  launch.shape.cluster = extents_at(cluster_, values);
  launch.shape.is_cooperative = is_cooperative_;
  Extents& block = launch.shape.block = extents_at(block_, values);
  if (const Size threads = size_in(values, kBlockAxis); threads > 0) {
    unsigned& last = block.at(block_.size() - 1) = 1;
    const Size others = product_of(block);
    if (threads % others != 0) {
      throw PointError(Status::unsupported,
                       fmt::format("a block size of {} threads is not a multiple of {}, the "
                                   "product of the block's other dimensions",
                                   threads, others));
    }
    last = static_cast<unsigned>(threads / others);
  }
  set_extents(values, "block", block);
  launch.shape.grid = extents_at(grid_, values);
  set_extents(values, "grid", launch.shape.grid);
  launch.shape.shared = {static_cast<Size>(shared_.whole(values, 0, kMostExtent))};
  for (const ArgumentRule& rule : arguments_) launch.arguments.push_back(supply(rule, values));
  for (const auto& [symbol, rule] : constants_) launch.constants[symbol] = supply(rule, values);
  launch.bytes = bytes_.whole(values, 0, 1e30);
  launch.flops = flops_.whole(values, 0, 1e30);
  return launch;
}

}  // namespace syncscope
