#include "ui/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QFontInfo>
#include <QPalette>
#include <QStyleHints>
#include <utility>

#include "core/report/palette.h"
#include "ui/flat_style.h"

namespace syncscope {
namespace {

bool dark_is_current = false;

bool system_is_dark() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
  if (const auto scheme = QGuiApplication::styleHints()->colorScheme();
      scheme != Qt::ColorScheme::Unknown) {
    return scheme == Qt::ColorScheme::Dark;
  }
#endif
  // Read once, before we replace the palette.
  static const bool dark = QGuiApplication::palette().color(QPalette::Window).lightness() < 128;
  return dark;
}

QPalette palette_of(const Theme& theme) {
  QPalette palette(theme.dark ? theme.window.lighter(140) : theme.surface, theme.window);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, theme.text);
    palette.setColor(QPalette::Disabled, role, with_alpha(theme.muted, 0.7));
  }
  palette.setColor(QPalette::Base, theme.surface);
  palette.setColor(QPalette::ToolTipBase, theme.surface);
  palette.setColor(QPalette::AlternateBase, theme.window);
  palette.setColor(QPalette::PlaceholderText, theme.muted);
  palette.setColor(QPalette::Highlight, theme.accent);
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, theme.accent);
  return palette;
}

QString style_sheet_of(const Theme& theme) {
  QString sheet = R"(
    QToolTip { color: @text; background: @surface; border: 1px solid @border; padding: 4px; }
    QMenuBar, QStatusBar { background: @window; }
    QStatusBar { border-top: 1px solid @border; }
    QStatusBar::item { border: none; }
    QSplitter::handle { background: @border; }
    QScrollArea, QTabWidget::pane { border: none; }
    #topBar { border-bottom: 1px solid @border; }
    QFrame[role="notice"] { background: @tint; border-bottom: 1px solid @border; }
    #results { background: @surface; }
    QTabBar::tab { padding: 6px 13px; border: none; border-bottom: 2px solid transparent; color: @muted; }
    QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
    QTabBar::tab:hover { color: @text; }
    QTabBar::tab:selected:focus { background: @grid; }
    QTreeView::item { padding: 1px 0; }
    #tree::item { padding: 2px 6px 2px 0; border: none; }
    #tree::item:selected { background: @chosen; color: @text; }
    #tree { selection-background-color: transparent; show-decoration-selected: 0; }
    #focus-header { border-top: 1px solid @border; }
    QTableView::item { padding: 0 6px; border: none; }
    QTableView::item:selected, QListWidget::item:selected, QTreeWidget::item:selected {
      background: @chosen; color: @text; }
    QHeaderView { background: @surface; }
    QScrollBar { background: transparent; border: none; }
    QScrollBar:vertical { width: 11px; }
    QScrollBar:horizontal { height: 11px; }
    QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; min-width: 24px; min-height: 24px; }
    QScrollBar::handle:vertical { min-width: 0; }
    QScrollBar::handle:horizontal { min-height: 0; }
    QScrollBar::handle:hover { background: @muted; }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
    QScrollBar::add-page, QScrollBar::sub-page { background: none; }
    QLabel[role="heading"] { color: @muted; font-weight: bold; }
    QLabel[role="muted"] { color: @muted; }
    QLabel[role="warning"] { color: @warning; }
    QLabel[role="accent"] { color: @link; }
    QToolButton[role="link"] { border: none; padding: 0; color: @link; }
    QToolButton[role="link"]:hover, QToolButton[role="link"]:focus { text-decoration: underline; }
    QToolButton[role="link"]:disabled { color: @muted; }
    QLabel[role="good"] { color: @good; }
    QTreeWidget, QListWidget, #runs { border: 1px solid @border; border-radius: 4px; }
    QToolButton[role="fold"] { border: none; border-radius: 4px; padding: 1px; color: @muted; }
    QToolButton[role="fold"]:hover, QToolButton[role="fold"]:focus { background: @grid; color: @text; }
    QToolButton[role="section"] { border: none; padding: 2px 0; margin-left: -6px; color: @muted; font-weight: bold; }
    QToolButton[role="section"]:hover, QToolButton[role="section"]:focus { color: @link; }
    QLabel[role="error"] { color: @danger; }
    QLabel[role="alert"] { color: @danger; background: @alarm; border-radius: 4px; padding: 5px 6px; }
    #warnings { color: @warning; }
    QPushButton { padding: 4px 14px; border: 1px solid @border; border-radius: 5px; background: @surface; }
    QPushButton:hover, QPushButton:focus { border-color: @accent; }
    QPushButton:disabled { color: @muted; background: @window; }
    #targets { padding-right: 24px; }
    #targets::menu-indicator { subcontrol-position: right center; right: 6px; }
    #run, QPushButton:default { background: @accent; border-color: @accent; color: white; font-weight: bold; }
    #run:focus, #run:hover { border-color: @text; }
    #run:disabled, QPushButton:default:disabled { background: @grid; border-color: @border; color: @muted; }
    QToolButton::menu-indicator { image: none; }
    QToolButton[role="choice"] { padding: 3px 4px; border: 1px solid transparent; border-radius: 4px; color: @muted; }
    QToolButton[role="choice"]:checked { background: @grid; color: @text; }
    QToolButton[role="choice"]:hover, QToolButton[role="choice"]:focus { border-color: @accent; }
    QFrame[role="card"] { background: @surface; border: 1px solid @border; border-radius: 6px; }
    QHeaderView::section { background: @surface; color: @muted; border: none; border-bottom: 1px solid @border; padding: 4px 8px; }
    QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-origin: padding; subcontrol-position: center right; width: 8px; }
    QProgressBar { border: none; background: @border; border-radius: 3px; max-height: 6px; }
    QProgressBar::chunk { background: @accent; border-radius: 3px; }
  )";
  for (const auto& [name, color] : {std::pair{"@window", theme.window},
                                    {"@surface", theme.surface},
                                    {"@border", theme.border},
                                    {"@grid", theme.grid},
                                    {"@text", theme.text},
                                    {"@muted", theme.muted},
                                    {"@accent", theme.accent},
                                    {"@danger", theme.danger},
                                    {"@warning", theme.warning},
                                    {"@link", theme.link()},
                                    {"@chosen", with_alpha(theme.accent, theme.dark ? 0.36 : 0.18)},
                                    {"@alarm", with_alpha(theme.danger, 0.1)},
                                    {"@good", theme.color(Tone::good)},
                                    {"@tint", with_alpha(theme.color(Color::orange), 0.14)}}) {
    sheet.replace(name, color.name(QColor::HexArgb));
  }
  return sheet;
}

}  // namespace

QColor Theme::color(Color color) const { return {QRgb{rgb_of(color, dark)}}; }

QColor Theme::color(Tone tone) const {
  return std::array{text, color(Color::green).darker(dark ? 100 : 120), warning, danger}.at(
      static_cast<std::size_t>(tone));
}

const Theme& light_theme() {
  static const Theme theme{false,    0xF4F5F7, 0xFFFFFF, 0xD9DDE3, 0xE9ECF0,
                           0x1B2430, 0x5E6977, 0x0B6BCB, 0xB35C00, 0xC62828};
  return theme;
}

const Theme& dark_theme() {
  static const Theme theme{true,     0x22272F, 0x191D23, 0x3A424E, 0x2C333D,
                           0xE6EAF0, 0x9BA6B4, 0x2F7FDB, 0xF0A92E, 0xFF7B72};
  return theme;
}

const Theme& current_theme() { return dark_is_current ? dark_theme() : light_theme(); }

void apply_theme(ThemeChoice choice) {
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
  static QMetaObject::Connection following;
  QObject::disconnect(following);
  if (choice == ThemeChoice::system) {
    following = QObject::connect(
        QGuiApplication::styleHints(), &QStyleHints::colorSchemeChanged, qApp,
        [] { apply_theme(ThemeChoice::system); }, Qt::QueuedConnection);
  }
#endif
  const bool system = system_is_dark();
  dark_is_current = choice == ThemeChoice::system ? system : choice == ThemeChoice::dark;
  // The platform styles ignore palettes, so a theme needs one of its own.
  QApplication::setStyle(new FlatStyle);
  QApplication::setPalette(palette_of(current_theme()));
  qApp->setStyleSheet(style_sheet_of(current_theme()));
}

QFont scaled_font(double scale, bool bold) {
  QFont font = QApplication::font();
  font.setPixelSize(qRound(QFontInfo(font).pixelSize() * scale));
  font.setBold(bold);
  return font;
}

QFont fixed_font() {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setFamilies({font.family(), "DejaVu Sans Mono"});
  font.setPixelSize(scaled_font(1).pixelSize());
  return font;
}

QColor with_alpha(QColor color, double alpha) {
  color.setAlphaF(static_cast<float>(alpha));
  return color;
}

}  // namespace syncscope
