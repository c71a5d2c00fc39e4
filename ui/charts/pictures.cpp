#include "ui/charts/pictures.h"

#include <QBuffer>
#include <QFontInfo>
#include <QFontMetricsF>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <algorithm>
#include <cmath>
#include <memory>

#include "ui/charts/chart_scene.h"
#include "ui/text.h"

namespace syncscope {
namespace {

class SheetLayout {
 public:
  /// With no `height`, it takes what its charts need.
  SheetLayout(const Sheet& sheet, double height) : sheet_(sheet), scene_(light_theme()) {
    const QRectF column(kSheetMargin, kSheetMargin, kSheetWidth - 2 * kSheetMargin, 1000);
    title_ = column;
    title_.setHeight(QFontMetricsF(title_font())
                         .boundingRect(column, Qt::TextWordWrap, with_units_bound(sheet.title))
                         .height());
    subtitle_ = {column.left(), title_.bottom() + 4, column.width(),
                 QFontMetricsF(scaled_font(1))
                     .boundingRect(column, Qt::TextWordWrap, qt_text(sheet.subtitle))
                     .height()};
    double above = 0;
    double drawings_height = 0;
    for (const Drawing& drawing : sheet.drawings)
      (drawing.is_above_charts ? above : drawings_height) += drawing.height;

    charts_ = {0, subtitle_.bottom() + 8 + above, kSheetWidth, 0};
    if (!sheet.charts.empty()) {
      const double natural = sheet.charts.size() == 2 || drawings_height > 0 ? 420 : 540;
      scene_.set_charts(sheet.charts);
      scene_.framing() = sheet.framing;
      scene_.lay_out(
          {kSheetWidth, height > 0 ? height - charts_.top() - drawings_height - 8 : natural});
      charts_.setHeight(scene_.sceneRect().height());
    }
    drawings_ = {0, charts_.bottom(), kSheetWidth, drawings_height};
  }

  QSizeF size() const { return {kSheetWidth, std::ceil(drawings_.bottom()) + 8}; }

  void paint(QPaintDevice& device, QSizeF room) {
    const Theme& theme = light_theme();
    QPainter painter(&device);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    painter.fillRect(QRectF({}, room), theme.surface);
    const double scale = std::min(room.width() / size().width(), room.height() / size().height());
    painter.translate((room.width() - scale * size().width()) / 2, 0);
    painter.scale(scale, scale);
    painter.setPen(theme.text);
    painter.setFont(title_font());
    painter.drawText(title_, Qt::TextWordWrap | Qt::TextDontClip, with_units_bound(sheet_.title));
    painter.setPen(theme.muted);
    painter.setFont(scaled_font(1));
    painter.drawText(subtitle_, Qt::TextWordWrap | Qt::TextDontClip, qt_text(sheet_.subtitle));
    if (!sheet_.charts.empty()) scene_.render(&painter, charts_, scene_.sceneRect());
    std::array tops{std::round(drawings_.top()), std::round(subtitle_.bottom() + 8)};
    for (const Drawing& drawing : sheet_.drawings) {
      double& top = tops.at(drawing.is_above_charts ? 1 : 0);
      drawing.paint(painter, theme, QRectF(0, top, kSheetWidth, drawing.height));
      top += drawing.height;
    }
  }

 private:
  static QFont title_font() { return scaled_font(1.3, true); }

  const Sheet& sheet_;
  ChartScene scene_;

  QRectF title_;
  QRectF subtitle_;
  QRectF charts_;
  QRectF drawings_;
};

template <class Write>
QByteArray written_by(Write write) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  write(buffer);
  return buffer.data();
}

}  // namespace

QImage sheet_image(const Sheet& sheet, QSize size) {
  const double scale = size.width() / kSheetWidth;
  SheetLayout layout(sheet, size.height() / scale);
  if (size.height() <= 0) size.setHeight(qRound(layout.size().height() * scale));
  if (size.height() > kLargestPictureSide)
    size.scale(size.width(), kLargestPictureSide, Qt::KeepAspectRatio);
  QImage image(size, QImage::Format_RGB32);
  layout.paint(image, size);
  return image;
}

QByteArray sheet_png(const Sheet& sheet, QSize size) {
  return written_by([&](QBuffer& buffer) { sheet_image(sheet, size).save(&buffer, "PNG"); });
}

QByteArray sheet_svg(const Sheet& sheet) {
  QByteArray drawing = written_by([&](QBuffer& buffer) {
    SheetLayout layout(sheet, 0);
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setResolution(96);
    svg.setSize(layout.size().toSize());
    svg.setViewBox(QRectF({}, layout.size()));
    // Qt 6.4 writes these two without escaping them, so they hold nothing of the user's.
    svg.setTitle("SyncScope");
    svg.setDescription("Timings");
    layout.paint(svg, layout.size());
  });
  // Qt names an alias such as "Sans Serif", which a browser does not know and replaces by a serif.
  const auto attribute = [](const QString& families) {
    return ("font-family=\"" + families + '"').toUtf8();
  };
  return drawing.replace(
      attribute(scaled_font(1).family()),
      attribute("'" + QFontInfo(scaled_font(1)).family().toHtmlEscaped() + "', sans-serif"));
}

QByteArray sheet_pdf(const Sheet& sheet) {
  return written_by([&](QBuffer& buffer) {
    SheetLayout layout(sheet, 0);
    QPdfWriter pdf(&buffer);
    pdf.setResolution(96);
    pdf.setCreator("SyncScope");
    pdf.setTitle(qt_text(sheet.title));
    pdf.setPageSize(QPageSize(layout.size() * 0.75, QPageSize::Point, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    layout.paint(pdf, layout.size());
  });
}

}  // namespace syncscope
