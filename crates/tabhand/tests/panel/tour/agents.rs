use tabhand_testkit::model::Reply;

use super::Tour;
use crate::lingering::LingeringCodex;

pub fn visit(language: &'static str) {
    let (codex, desk) = LingeringCodex::at_a_desk(Some(language));
    let tour = Tour::of(&desk, language);
    let panel = &tour.panel;
    tour.look("first-run-agent", ".card .status");
    tour.press("testAndUse");
    panel.click(".model");
    tour.look_at_sheet("model-of-agent", "[name=service_tier]");
    tour.press("settings");
    tour.press("agents");
    panel.click(".item button");
    panel.fill("[name=model]", "brand-new");
    tour.press("preview");
    tour.look_at_sheet("configure-agent", ".verbatim");
    tour.press("back");

    desk.model.always(|_| Reply::text("Thinking").stall());
    panel.say("Find a lamp");
    desk.model.wait_for_requests(1);
    codex.linger(true);
    tour.press("stop");
    // It lasts a few seconds, which a busy machine may miss.
    tour.look("stop-requested", "footer .status:not(.busy)");
    panel.wait_for_turns(1);
    codex.linger(false);
    panel.say("Try again");
    desk.model.wait_for_requests(2);
    codex.outlive_the_daemon(&desk);
    tour.wait_for("daemonDownTitle");
    desk.home.ok(&["daemon", "start"]);
    tour.look("old-process", ".attention .danger");
    tour.press("endProcess");
    tour.wait_for("continueBody");
}
