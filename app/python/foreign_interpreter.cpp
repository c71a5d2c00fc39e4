#include "app/python/foreign_interpreter.h"

#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>

#include "core/model/errors.h"

namespace syncscope {
namespace {

Array array_from_json(const Json& json) {
  using enum Scalar;
  // A Python number is a double, whatever it was computed in. An 8-bit float comes as a bf16.
  static const std::map<std::string, std::pair<Scalar, int>> types{
      {"bool", {boolean, 0}}, {"int8", {i8, 0}},      {"uint8", {u8, 0}},
      {"int16", {i16, 0}},    {"uint16", {u16, 0}},   {"int32", {i32, 0}},
      {"uint32", {u32, 0}},   {"int64", {i64, 0}},    {"uint64", {u64, 0}},
      {"float8", {bf16, 4}},  {"float16", {f16, 11}}, {"bfloat16", {bf16, 8}},
      {"float32", {f32, 24}}, {"float64", {f64, 53}}, {"number", {f64, 24}}};
  const auto type = json.at("type").get<std::string>();
  if (!types.contains(type))
    throw PointError(Status::failed, "its output of type " + type + " cannot be compared");
  const auto shape = json.at("shape").get<std::vector<Size>>();
  return {
      .name = json.at("name").get<std::string>(),
      .view = {types.at(type).first, std::bit_cast<void*>(json.at("address").get<std::uintptr_t>()),
               std::accumulate(shape.begin(), shape.end(), Size{1}, capped_product)},
      .is_on_device = json.at("on_gpu").get<bool>(),
      .shape = shape,
      .digits = types.at(type).second,
      .is_argument = json.at("is_argument").get<bool>(),
      .is_converted = json.at("is_converted").get<bool>()};
}

std::vector<Array> arrays_from_json(const Json& list) {
  std::vector<Array> arrays;
  for (const Json& array : list) arrays.push_back(array_from_json(array));
  return arrays;
}

Json or_null(const auto& value) { return value ? Json(*value) : Json(); }

Json question_on(const char* what, const Factory& factory) {
  const auto function = [](const PythonName& one) {
    return Json{{"file", one.file}, {"name", one.name}, {"root", one.root}};
  };
  return {{"ask", what},
          {"function", function(factory)},
          {"inputs", factory.inputs ? function(*factory.inputs) : Json()}};
}

bool is_corrupted(Device& device) try {
  device.drain();
  return false;
} catch (const PointError& error) {
  return error.ends_run();
}

class ForeignCallable : public Callable {
 public:
  ForeignCallable(const ForeignInterpreter& python, Device& device, const Json& made)
      : python_(python),
        device_(device),
        id_(made.at("callable").get<int>()),
        arrays_(made.at("arrays").get<std::size_t>()) {}
  ~ForeignCallable() override {
    python_.host().ask(Json{{"ask", "release"}, {"callable", id_}}.dump().c_str());
  }

  void call() override {
    if (python_.host().call(id_) != 1) fail();
  }

  void settle() override {
    // A framework that shows its stream has queued its work by the time that it returns.
    if (!has_stream_ && python_.host().settle(id_) != 1) fail();
  }

  Placement placement() override {
    const Json answer = ask("placement");
    Placement placement{std::nullopt};
    has_stream_ = !answer.at("stream").is_null();
    if (has_stream_) placement.stream = answer.at("stream").get<std::uintptr_t>();
    if (!answer.at("gpu").is_null()) placement.gpu = answer.at("gpu").get<int>();
    placement.is_profiled = answer.at("is_profiled").get<bool>();
    return placement;
  }

  void run(std::optional<std::uint32_t> seed) override {
    const Json answer = ask("run", {{"seed", or_null(seed)}});
    threads_ = static_cast<OtherThreads>(answer.at("threads").get<int>());
    returned_ = {answer.at("bytes").get<Size>()};
  }

  OtherThreads other_threads() override { return threads_; }
  Bytes bytes_of_results() override { return returned_; }
  std::size_t count_arrays() override { return arrays_; }
  Array open(std::size_t index) override {
    return array_from_json(ask("open", {{"index", index}}));
  }
  void commit(std::size_t index) override { ask("commit", {{"index", index}}); }
  bool drop_gradients() override { return ask("drop_gradients").at("dropped").get<bool>(); }
  std::vector<Array> results() override { return arrays_from_json(ask("results").at("arrays")); }

  std::vector<std::size_t> poison_results(bool and_free_memory) override {
    return ask("poison", {{"free", and_free_memory}})
        .at("unwritten")
        .get<std::vector<std::size_t>>();
  }

  std::optional<ValuesInDouble> run_in_double(std::uint32_t seed) override {
    const Json answer = ask("in_double", {{"seed", seed}});
    asserts_ = answer.at("asserts").get<bool>();
    if (!answer.contains("results")) return std::nullopt;
    return ValuesInDouble{arrays_from_json(answer.at("arrays")),
                          arrays_from_json(answer.at("results"))};
  }

  bool asserts_on_inputs() override {
    if (!asserts_) run_in_double(0);
    return asserts_.value_or(false);
  }

  std::map<std::string, std::string> changed_settings() override {
    return ask("settings").at("changed").get<std::map<std::string, std::string>>();
  }

 private:
  Json ask(const char* what, Json question = Json::object()) const {
    question.update({{"ask", what}, {"callable", id_}});
    return python_.ask(question, &device_);
  }

  [[noreturn]] void fail() const {
    python_.ask({{"ask", "failure"}}, &device_);
    throw PointError(Status::failed, "it failed, and Python did not say why");
  }

  const ForeignInterpreter& python_;
  Device& device_;
  int id_;
  std::size_t arrays_;
  bool has_stream_ = false;
  OtherThreads threads_ = OtherThreads::none;
  Bytes returned_;
  std::optional<bool> asserts_;
};

}  // namespace

Json value_to_json(const Value& value) {
  if (!value.is_number()) return value.text();
  const double number = value.number();
  return number == std::floor(number) && std::abs(number) < 0x1p63
             ? Json(static_cast<std::int64_t>(number))
             : Json(number);
}

Json ForeignInterpreter::ask(const Json& question, Device* device) const {
  using Reach = PointError::Reach;
  const char* const text = host_.ask(format_json(question, Layout::one_line).c_str());
  if (!text) throw PointError(Status::failed, "Python gave no answer", Reach::device);
  Json answer = Json::parse(text);
  if (!answer.contains("error")) return answer;
  const auto status = parse_name<Status>("status", answer.at("status").get<std::string>());
  throw PointError(status, answer.at("error").get<std::string>(),
                   device && status != Status::cancelled && is_corrupted(*device) ? Reach::device
                                                                                  : Reach::point);
}

std::vector<KernelParameter> ForeignInterpreter::parameters_of(const Factory& factory) try {
  const Json answer = ask(question_on("parameters", factory));
  std::vector<KernelParameter> parameters;
  for (const Json& one : answer.at("parameters"))
    parameters.push_back({.name = one.at("name").get<std::string>(),
                          .preset = one.at("default").get<std::string>()});
  return parameters;
} catch (const PointError& error) {
  if (error.ends_run()) throw;
  throw InputError(error.what());
}

std::unique_ptr<Callable> ForeignInterpreter::make(const Factory& factory,
                                                   const MakeRequest& request) {
  Json question = question_on("make", factory);
  question.update({{"arguments", Json::object()},
                   {"seed", or_null(request.seed)},
                   {"may_compile", request.may_compile},
                   {"device", request.device.info().id}});
  for (const auto& [name, value] : request.arguments)
    question["arguments"][name] = value_to_json(value);
  return std::make_unique<ForeignCallable>(*this, request.device, ask(question, &request.device));
}

}  // namespace syncscope
