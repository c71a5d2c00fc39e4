#include "ui/pages/page.h"

#include "ui/panels/controls.h"
#include "ui/panels/findings_panel.h"
#include "ui/panels/run_list.h"

namespace syncscope {

void Page::lay_out(Workspace::Parts parts, RunList* runs, FindingsPanel* findings) {
  run_list_ = runs;
  finding_list_ = findings;
  parts.right = make_stack(runs, parts.right ? make_stack(parts.right, findings) : findings);
  make_column(this, 0, 0)->addWidget(workspace_ = new Workspace(parts));
  connect(runs, &RunList::repeat_requested, this, &Page::repeat_requested);
}

void Page::settle(bool claims_room) {
  run_list_->refresh();
  const QString findings = finding_list_->summary();
  workspace_->set_right_title(findings.isEmpty() ? "Runs" : "Runs · " + findings);
  workspace_->set_has_result(claims_room);
}

}  // namespace syncscope
