#include "ui/manual.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QDialog>
#include <QFile>
#include <QHBoxLayout>
#include <QListWidget>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "ui/panels/controls.h"
#include "ui/theme.h"

namespace syncscope {
namespace {

constexpr int kManualPictureWidth = 700;

class ManualText : public QTextBrowser {
 public:
  QVariant loadResource(int type, const QUrl& name) override {
    QVariant resource = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) return resource;
    QImage picture = QImage::fromData(resource.toByteArray())
                         .scaledToWidth(qRound(kManualPictureWidth * devicePixelRatioF()),
                                        Qt::SmoothTransformation);
    picture.setDevicePixelRatio(devicePixelRatioF());
    return picture;
  }
};

/// Qt's Markdown is cramped, and its tables have double rules.
void space_out(QTextDocument& document) {
  for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (cursor.currentTable() || format.hasProperty(QTextFormat::BlockCodeFence)) continue;
    format.setTopMargin(format.headingLevel() > 1 ? 20 : 8);
    format.setBottomMargin(8);
    cursor.setBlockFormat(format);
  }
  for (QTextFrame* frame : document.rootFrame()->childFrames()) {
    auto* const table = qobject_cast<QTextTable*>(frame);
    if (!table) continue;
    QTextTableFormat format = table->format();
    format.setBorderCollapse(true);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(current_theme().border);
    format.setCellPadding(4);
    table->setFormat(format);
  }
}

/// Qt gives Markdown's headings no anchors, so they are found by GitHub's rule.
void scroll_to_heading(QTextBrowser& text, const QString& anchor) {
  static const QRegularExpression dropped("[^a-z0-9_ -]");
  for (QTextBlock block = text.document()->begin(); block.isValid(); block = block.next()) {
    if (block.blockFormat().headingLevel() > 0 &&
        block.text().toLower().remove(dropped).replace(' ', '-') == anchor)
      return text.verticalScrollBar()->setValue(
          qRound(text.document()->documentLayout()->blockBoundingRect(block).top()));
  }
}

/// Each under its title.
void list_pages(QListWidget& pages) {
  for (const QString page : {"tutorial", "window", "axes", "own-kernels", "functions", "audit",
                             "races", "profile", "capture", "checks", "explain", "python",
                             "pitfalls", "method", "cli", "formats", "install", "glossary"}) {
    QFile file(":/docs/" + page + ".md");
    if (!file.open(QIODevice::ReadOnly)) continue;
    (new QListWidgetItem(QString::fromUtf8(file.readLine()).mid(2).trimmed(), &pages))
        ->setData(Qt::UserRole, QUrl("qrc" + file.fileName()));
  }
}

}  // namespace

void show_manual(QWidget& parent, const QString& page) {
  auto* const window = new QDialog(&parent);
  window->setObjectName("manual-window");
  window->setAttribute(Qt::WA_DeleteOnClose);
  window->setWindowTitle("SyncScope manual");
  window->resize(QSize(1000, 760).boundedTo(parent.size() - QSize(60, 60)));
  auto* const pages =
      described(new QListWidget, "manual-pages", "Pages of the manual", "Choose a page.");
  auto* const text = new ManualText;
  text->setObjectName("manual-text");
  text->setAccessibleName("Manual");
  text->setOpenLinks(false);
  text->document()->setDocumentMargin(16);
  pages->setFixedWidth(210);
  pages->setWordWrap(true);
  pages->setSpacing(3);
  pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QObject::connect(text, &QTextBrowser::sourceChanged, text,
                   [text] { space_out(*text->document()); });
  auto* const row = new QHBoxLayout(window);
  row->addWidget(pages);
  row->addWidget(text, 1);

  list_pages(*pages);
  QObject::connect(pages, &QListWidget::currentItemChanged, text,
                   [text](const QListWidgetItem* item) {
                     if (item) text->setSource(item->data(Qt::UserRole).toUrl());
                   });
  const auto go_to = [text, pages](const QUrl& link) {
    if (!link.isRelative()) return static_cast<void>(QDesktopServices::openUrl(link));
    const QUrl target = text->source().resolved(link);
    if (!QFile::exists(":" + target.path())) return;
    const QUrl whole = target.adjusted(QUrl::RemoveFragment);
    pages->setCurrentIndex(
        pages->model()
            ->match(pages->model()->index(0, 0), Qt::UserRole, whole, 1, Qt::MatchExactly)
            .value(0));
    text->setSource(whole);
    scroll_to_heading(*text, target.fragment());
  };
  QObject::connect(text, &QTextBrowser::anchorClicked, text, go_to);
  pages->setCurrentRow(0);
  go_to(QUrl(page + ".md"));
  window->show();
}

}  // namespace syncscope
