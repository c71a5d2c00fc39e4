#include "ui/panels/explanation_picture.h"

#include <QPainter>
#include <algorithm>
#include <set>

#include "core/model/words.h"
#include "ui/panels/meter_list.h"
#include "ui/panels/share_bar.h"
#include "ui/text.h"

namespace syncscope {
namespace {

constexpr std::size_t kPicturedRows = 18;
constexpr double kPictureGap = 20;

QFont pictured_code_font() {
  QFont font = fixed_font();
  font.setPixelSize(scaled_font(0.88).pixelSize());
  return font;
}

double code_pitch() { return QFontMetricsF(pictured_code_font()).height() + 2; }

void paint_code(QPainter& painter, const QRectF& box, const std::string& title,
                const std::vector<SampledCode>& rows, bool is_source) {
  const Theme& theme = light_theme();
  if (rows.empty()) return;
  const Table heading{.header = {title, ""}};
  MeterPainter{heading, false}.paint(painter, box, theme);
  painter.setFont(pictured_code_font());
  const QFontMetricsF metrics(painter.font());
  const double digit = metrics.horizontalAdvance('0');
  QRectF line(box.left(), box.top() + MeterPainter::header_height() + 3, box.width(), code_pitch());
  for (const auto& [label, code, share, is_marked] : rows) {
    if (is_marked) painter.fillRect(line, with_alpha(theme.danger, 0.14));
    if (share >= 0.005)
      paint_share_bar(painter, {line.left(), line.top() + 1, 7 * digit, line.height() - 2}, share,
                      QString("%1%").arg(qRound(100 * share)), theme);
    const QRectF rest = line.adjusted(8 * digit, 0, 0, 0);
    const double taken = is_source ? 5 * digit : metrics.horizontalAdvance(qt_text(label)) + digit;
    const QRectF text = is_source ? rest.adjusted(taken, 0, 0, 0) : rest.adjusted(0, 0, -taken, 0);
    painter.setPen(theme.muted);
    painter.drawText(
        rest, static_cast<int>(Qt::AlignVCenter | (is_source ? Qt::AlignLeft : Qt::AlignRight)),
        qt_text(label));
    painter.setPen(theme.text);
    painter.drawText(
        text, Qt::AlignVCenter,
        metrics.elidedText(qt_text(code).replace('\t', "  "), Qt::ElideRight, text.width()));
    line.translate(0, line.height());
  }
}

/// Gives its height. With no painter, it only measures.
double lay_out_picture(const ExplanationPicture& picture, QPainter* painter, QRectF box) {
  const double top = box.top();
  const QString answer = with_units_bound(picture.answer);
  box.setHeight(10'000);
  if (painter) {
    painter->setFont(scaled_font(1));
    painter->setPen(light_theme().text);
    painter->drawText(box, Qt::TextWordWrap, answer);
  }
  box.translate(
      0, QFontMetricsF(scaled_font(1)).boundingRect(box, Qt::TextWordWrap, answer).height() + 8);

  Table evidence = picture.evidence;
  if (!picture.units.rows.empty())
    evidence.rows.resize(std::min(evidence.rows.size(), picture.units.rows.size()));
  QRectF column(box.topLeft(), QSizeF((box.width() - 2 * kPictureGap) / 3, 0));
  if (picture.units.rows.empty()) column.setWidth(box.width() / 2);
  int tallest = 0;
  for (const MeterPainter& meters :
       {MeterPainter{picture.units}, MeterPainter{picture.stalls}, MeterPainter{evidence, false}}) {
    if (meters.table.rows.empty()) continue;
    if (painter) meters.paint(*painter, column, light_theme());
    tallest = std::max(tallest, meters.height());
    column.translate(column.width() + kPictureGap, 0);
  }
  box.translate(0, tallest + 10);

  const std::size_t rows = std::max(picture.lines.size(), picture.instructions.size());
  if (rows == 0) return box.top() - top;
  const double split = picture.lines.empty() ? 0 : picture.instructions.empty() ? 1 : 0.58;
  if (painter) {
    paint_code(*painter, box.adjusted(0, 0, (split - 1) * box.width(), 0), picture.file,
               picture.lines, true);
    paint_code(*painter, box.adjusted(split * box.width() + (split > 0 ? kPictureGap : 0), 0, 0, 0),
               "SASS", picture.instructions, false);
  }
  return box.top() - top + MeterPainter::header_height() + 6 +
         code_pitch() * static_cast<double>(rows);
}

/// Of the line to fix, if that has instructions.
std::vector<SampledCode> around_hottest(const std::vector<InstructionSamples>& all,
                                        const SourceMark& first) {
  const auto weight = [&](const InstructionSamples& one) {
    return std::pair(one.file == first.file && one.line == first.line, one.share);
  };
  const auto hottest =
      static_cast<std::size_t>(std::ranges::max_element(all, {}, weight) - all.begin());
  const std::size_t end =
      std::min(all.size(), std::max(hottest + kPicturedRows / 2, kPicturedRows));
  std::vector<SampledCode> rows;
  for (std::size_t i = end - std::min(end, kPicturedRows); i < end; ++i)
    rows.push_back({all[i].share >= 0.005 ? replaced_everywhere(all[i].stall, "_", " ") : "",
                    all[i].sass, all[i].share});
  return rows;
}

}  // namespace

void ExplanationPicture::choose_code(
    const SourceNotes& notes, const std::function<std::string(const std::string&, int)>& code_at) {
  std::vector<SourceMark> marks = notes.marks;
  std::ranges::stable_sort(marks, std::greater{},
                           [](const SourceMark& mark) { return std::pair(mark.tone, mark.heat); });
  instructions = around_hottest(notes.instructions, marks.empty() ? SourceMark() : marks.front());
  if (marks.empty()) return;
  const std::string path = marks.front().file;
  file = path.substr(path.rfind('/') + 1);
  std::map<int, double> shares;
  std::set<int> wanted;
  for (const SourceMark& mark : marks) {
    if (mark.file != path) continue;
    shares[mark.line] += mark.heat;
    if (wanted.size() + 5 > kPicturedRows || (mark.heat < 0.05 && mark.text.empty())) continue;
    for (int line = std::max(mark.line - 2, 1); line <= mark.line + 2; ++line) wanted.insert(line);
  }
  for (const int line : wanted) {
    if (!lines.empty() && !wanted.contains(line - 1)) lines.push_back({"⋯"});
    lines.push_back({std::to_string(line), code_at(path, line), shares[line],
                     line == marks.front().line && marks.front().tone == Tone::bad});
  }
}

Drawing ExplanationPicture::drawing() const {
  const QMarginsF margins(kSheetMargin, 0, kSheetMargin, 0);
  return {"explanation", lay_out_picture(*this, nullptr, QRectF(0, 0, kSheetWidth, 0) - margins),
          [picture = *this, margins](QPainter& painter, const Theme&, const QRectF& box) {
            lay_out_picture(picture, &painter, box - margins);
          },
          true};
}

}  // namespace syncscope
