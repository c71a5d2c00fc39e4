#include "core/io/import/host_spans.h"

#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "core/model/format.h"
#include "core/trace/interner.h"

namespace syncscope {
namespace {

using trace::Time;

constexpr std::string_view kAutogradNode = "autograd::engine::evaluate_function: ";
constexpr std::string_view kModuleSpan = "nn.Module: ";

bool is_autograd_node(const HostSpan& span) { return span.name.starts_with(kAutogradNode); }

class SpanReader {
 public:
  explicit SpanReader(trace::ProcessTrace& process) : process_(process) {}

  void read(trace::ThreadTrace& thread, std::vector<HostSpan>& spans) {
    std::ranges::stable_sort(spans, {},
                             [](const HostSpan& span) { return std::pair(span.start, -span.end); });
    thread_ = &thread;
    next_call_ = 0;
    for (const HostSpan& span : spans) {
      go_on_to(span.start);
      open(span);
    }
    go_on_to(Time::max());
  }

 private:
  /// What holds inside a span.
  struct Open {
    HostSpan::Kind kind = HostSpan::Kind::range;
    Time end = Time::max();
    trace::RangeId range = 0;
    std::size_t frames = 0;  ///< Of those on the stack.
    trace::SiteId forward_site = 0;
    trace::Origin origin;
    int modules = 0;
    bool is_native = false;
  };

  trace::SiteId site_now() {
    const Open& inner = open_.back();
    if (inner.origin.is_backward) return inner.forward_site;
    const auto end = frames_.begin() + static_cast<std::ptrdiff_t>(inner.frames);
    return sites_(trace::Site(std::reverse_iterator(end), frames_.rend()));
  }

  void go_on_to(Time time) {
    std::vector<trace::Call>& calls = thread_->calls;
    for (;;) {
      for (;
           next_call_ < calls.size() && calls[next_call_].start < std::min(time, open_.back().end);
           ++next_call_) {
        calls[next_call_].site = site_now();
        calls[next_call_].origin = origins_(open_.back().origin);
      }
      if (open_.size() == 1 || open_.back().end > time) return;
      sample(open_.back().end);
      const Open closed = open_.back();
      open_.pop_back();
      if (closed.kind == HostSpan::Kind::range)
        thread_->ranges.push_back({closed.end, open_.back().range});
    }
  }

  /// Where the host has been up to then, if that lies in a pause.
  void sample(Time at) {
    constexpr Time kPeriod = std::chrono::microseconds(50);
    const std::vector<trace::Call>& calls = thread_->calls;
    if (next_call_ == 0 || next_call_ == calls.size() || open_.back().frames == 0 ||
        at - calls[next_call_ - 1].end < kPeriod || std::chrono::abs(at - sampled_) < kPeriod ||
        calls[next_call_].start - calls[next_call_ - 1].end < Time{wire::kHostPause})
      return;
    process_.samples.push_back({sampled_ = at, site_now()});
  }

  void open(const HostSpan& span) {
    sample(span.start);
    Open inner = open_.back();
    inner.kind = span.kind;
    // Spans of different kinds are timed apart, and may overlap a little.
    inner.end = span.kind == HostSpan::Kind::range ? span.end : std::min(span.end, inner.end);
    for (Open& outer : open_) outer.end = std::max(outer.end, inner.end);
    if (span.kind == HostSpan::Kind::range) {
      inner.range = ranges_({inner.range, names_(span.name)});
      thread_->ranges.push_back({span.start, inner.range, true});
    } else if (span.kind == HostSpan::Kind::operation) {
      enter_operator(span, inner);
    } else {
      enter_function(span.name, inner);
    }
    open_.push_back(inner);
    if (span.node >= 0 && !inner.origin.is_backward)
      forwards_[span.node] = {site_now(), inner.origin.module};
  }

  void enter_operator(const HostSpan& span, Open& inner) {
    trace::Origin& origin = inner.origin;
    origin.inner_operator =
        names_(span.name.substr(is_autograd_node(span) ? kAutogradNode.size() : 0));
    origin.shapes = names_(span.shapes);
    if (inner.is_native) return;
    origin.outer_operator = origin.inner_operator;
    inner.is_native = span.name.starts_with("aten::") || is_autograd_node(span);
    if (!is_autograd_node(span)) return;
    // One that accumulates gradients has no number, and belongs to the node before.
    if (span.node >= 0) latest_node_ = forwards_[span.node];
    origin.is_backward = true;
    std::tie(inner.forward_site, origin.module) = latest_node_;
  }

  /// PyTorch leaves out the folder that a file was imported from, so only its own are known to be a
  /// library's. The line is that of the function's definition.
  void enter_function(const std::string& name, Open& inner) {
    if (name.starts_with(kModuleSpan)) {
      const std::string outer = inner.modules++ > 1 ? process_.names[inner.origin.module] : "";
      inner.origin.module = names_(join({outer, name.substr(kModuleSpan.size())}, "."));
      return;
    }
    const std::size_t close = name.find("): ");
    const std::size_t open = name.rfind('(', close);
    if (close == name.npos || open == name.npos || inner.frames == wire::kMostFrames) return;
    std::uint32_t line = 0;
    std::from_chars(name.data() + open + 1, name.data() + close, line);
    const std::string file =
        (name.starts_with("torch") ? "/site-packages/" : "") + name.substr(0, open);
    frames_.resize(inner.frames++);
    frames_.push_back({0, 0, names_(file), line, names_(name.substr(close + 3))});
  }

  trace::ProcessTrace& process_;
  trace::Interner<std::string> names_{process_.names};
  trace::Interner<trace::Site> sites_{process_.sites};
  trace::Interner<trace::Origin> origins_{process_.origins};
  trace::Interner<trace::Range> ranges_{process_.ranges};
  std::unordered_map<long, std::pair<trace::SiteId, trace::NameId>> forwards_;
  std::pair<trace::SiteId, trace::NameId> latest_node_;
  // These are of the thread that is being read.
  trace::ThreadTrace* thread_ = nullptr;
  std::size_t next_call_ = 0;
  std::vector<Open> open_{Open{}};
  std::vector<trace::Frame> frames_;  ///< The outermost first.
  Time sampled_{};
};

}  // namespace

void apply_host_spans(trace::ProcessTrace& process, std::vector<std::vector<HostSpan>> spans) {
  SpanReader reader(process);
  // The forward passes first.
  for (const bool is_backward : {false, true}) {
    for (std::size_t thread = 0; thread < spans.size(); ++thread) {
      const auto first = std::ranges::min_element(spans[thread], {}, [](const HostSpan& span) {
        return std::pair(span.kind != HostSpan::Kind::operation, span.start);
      });
      if (first == spans[thread].end() || is_autograd_node(*first) != is_backward) continue;
      if (is_backward) process.threads[thread].name = "pt_autograd";
      reader.read(process.threads[thread], spans[thread]);
    }
  }
  std::ranges::stable_sort(process.samples, {}, &trace::HostSample::at);
}

}  // namespace syncscope
