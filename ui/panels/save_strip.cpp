#include "ui/panels/save_strip.h"

#include <QAbstractButton>
#include <QPainter>
#include <QScrollBar>
#include <QTimer>
#include <algorithm>

#include "core/model/format.h"
#include "ui/panels/controls.h"
#include "ui/text.h"
#include "ui/theme.h"

namespace syncscope {

class SaveStrip::Card : public QAbstractButton {
 public:
  Card() {
    setObjectName("save");
    setCheckable(true);
    setCursor(Qt::PointingHandCursor);
    setAttribute(Qt::WA_Hover);
  }

  static int height_wanted() { return 2 * QFontMetrics(scaled_font(1)).height() + 15; }

  /// Its bar is its time, as a share of the `longest`.
  void show_save(const Save& save, Duration longest) {
    name_ = qt_text(save.name);
    time_ = save.true_time ? qt_text(format_duration(*save.true_time)) : QString();
    label_ = qt_text(save.label);
    mark_ = save.outputs == OutputVerdict::match ? "✓" : "";
    tone_ = save.tone;
    share_ = save.true_time && longest > Duration{} ? *save.true_time / longest : 0;
    setText(QStringList{name_, time_, label_, mark_}.join(' ').simplified());
    setToolTip(as_markup(name_ + ", at " + save.time.toString() +
                         qt_text(save.verdict.empty() ? "" : "\n" + save.verdict)));
    const QFontMetrics metrics(scaled_font(1, true));
    setFixedSize(std::max({metrics.horizontalAdvance(name_ + "  " + time_),
                           metrics.horizontalAdvance(label_ + mark_), least_inside()}) +
                     16,
                 height_wanted());
    update();
  }

 protected:
  // The series says which one is shown.
  void nextCheckState() override {}

  void paintEvent(QPaintEvent*) override {
    const Theme& theme = current_theme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(isChecked() || hasFocus() ? theme.accent
                        : underMouse()            ? theme.muted
                                                  : theme.border,
                        hasFocus() && !isChecked() ? 2 : 1));
    painter.setBrush(isChecked() ? with_alpha(theme.accent, 0.1) : theme.surface);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);

    const QRectF inside = QRectF(rect()).adjusted(8, 4, -8, -10);
    painter.setFont(scaled_font(0.92));
    painter.setPen(theme.muted);
    painter.drawText(inside, Qt::AlignTop, name_);
    painter.setPen(theme.text);
    painter.drawText(inside, Qt::AlignTop | Qt::AlignRight, time_);
    painter.setFont(scaled_font(1, tone_ != Tone::plain));
    painter.setPen(tone_ == Tone::plain ? theme.text : theme.color(tone_));
    painter.drawText(inside, Qt::AlignBottom, label_);
    painter.setPen(theme.color(Tone::good));
    painter.drawText(inside, Qt::AlignBottom | Qt::AlignRight, mark_);
    if (share_ <= 0) return;
    // The same in every card, however wide its words make it.
    const double track = least_inside();
    painter.fillRect(QRectF(inside.left(), height() - 8, track, 3), theme.grid);
    painter.fillRect(QRectF(inside.left(), height() - 8, track * share_, 3),
                     tone_ == Tone::plain ? theme.muted : theme.color(tone_));
  }

 private:
  static int least_inside() { return 7 * QFontMetrics(scaled_font(1)).height(); }

  QString name_;
  QString time_;
  QString label_;
  QString mark_;
  Tone tone_ = Tone::plain;
  double share_ = 0;
};

SaveStrip::SaveStrip(SaveSeries& series) : series_(series) {
  setObjectName("saves");
  setAccessibleName("Saves");
  auto* const content = new QWidget;
  row_ = make_row(content, {}, 6);
  row_->setContentsMargins(16, 2, 16, 0);
  row_->setAlignment(Qt::AlignTop | Qt::AlignLeft);
  setWidget(make_surface(content));
  setWidgetResizable(true);
  setFocusPolicy(Qt::NoFocus);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  const auto fit = [this](int, int hidden_width) {
    setFixedHeight(Card::height_wanted() + (hidden_width > 0 ? 16 : 6));
  };
  connect(horizontalScrollBar(), &QScrollBar::rangeChanged, this, fit);
  fit(0, 0);
  hide();
}

void SaveStrip::refresh() {
  const std::vector<Save>& saves = series_.all();
  const bool has_grown = cards_.size() < saves.size();
  for (; cards_.size() > saves.size(); cards_.pop_back()) delete cards_.back();
  while (cards_.size() < saves.size()) {
    const std::size_t index = cards_.size();
    row_->addWidget(cards_.emplace_back(new Card));
    connect(cards_.back(), &QAbstractButton::clicked, this,
            [this, index] { series_.choose(index); });
  }
  Duration longest{};
  for (const Save& save : saves) longest = std::max(longest, save.true_time.value_or(Duration{}));
  const Save* const shown = series_.shown();
  for (std::size_t i = 0; i < saves.size(); ++i) {
    cards_[i]->show_save(saves[i], longest);
    cards_[i]->setChecked(&saves[i] == shown);
  }
  setVisible((shown || series_.is_busy()) &&
             std::ranges::any_of(saves, [](const Save& save) { return save.ordinal > 0; }));
  // Later, since the new card has no place yet.
  if (has_grown)
    QTimer::singleShot(
        30, this, [this] { horizontalScrollBar()->setValue(horizontalScrollBar()->maximum()); });
}

}  // namespace syncscope
