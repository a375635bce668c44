//! Roles, names and states, judged by Chromium's accessibility tree.

use tabhand_testkit::accessibility::Agreement;
use tabhand_testkit::{Home, Site, UserBrowser};

#[test]
fn every_way_of_naming_a_control_or_giving_it_a_state_agrees_with_chromium() {
    let (home, site) = (Home::new(), Site::start());
    let browser = UserBrowser::start(&home);
    let url = site.page(
        "/names",
        r#"<style>.more::after { content: "More" }</style>
        <a href=/>Plain <b>bold</b><span hidden>hidden</span></a> <a href=/><div>Two</div><div>blocks</div></a>
        <a href=/><img alt=Logo width=9 height=9></a> <a href=/ title=Titled><svg width=9 height=9></svg></a>
        <button><svg width=9 height=9><title>Drawn</title></svg></button> <button><i aria-hidden=true>x</i> Close</button>
        <button class=more></button> <button aria-label=Label>Text</button> <button role=none>Still a button</button>
        <span id=a>First</span><span id=b hidden>second</span><button aria-labelledby="a b" aria-label=Loses></button>
        <label>Wrapped <input></label> <label for=f>For</label><label for=f>twice</label><input id=f type=password>
        <input placeholder=Placeholder> <input title=Title placeholder=Loses type=search> <textarea aria-label=Area></textarea>
        <input type=submit> <input type=reset value=Undo> <input type=image alt=Go> <input type=color aria-label=Colour>
        <label>Pick <select><option>One</select></label> <select multiple aria-label=Many><option>One</select>
        <input list=l aria-label=Suggests><datalist id=l></datalist> <input type=range aria-label=Range> <input type=number aria-label=Count>
        <label><input type=checkbox> Ticked</label> <div role=radiogroup aria-label=Group><label><input type=radio> Radio</label></div>
        <div role=switch aria-checked=false>Switch</div> <div role=tablist><div role=tab>Tab</div></div>
        <div role=menu><div role=menuitem>Item</div></div> <details><summary>Summary</summary></details>
        <div role=textbox contenteditable aria-label=Rich>Its value</div>
        <button class=more>Show </button> <button role="fancy switch" aria-checked=true>Fallback</button> <button role=fancy>Unknown</button>
        <button><span aria-labelledby=a></span></button> <span id=c>Set by script</span><button id=reflects></button>
        <button aria-pressed=true>Bold</button> <button popovertarget=tip>Help</button><p popover id=tip></p>
        <fieldset disabled><input aria-label=Off></fieldset> <div aria-disabled=true><button>Within</button></div>
        <input aria-label=Must required> <input aria-label=Fixed readonly> <div role=checkbox aria-checked=mixed>Some</div>
        <div role=tree><div role=treeitem aria-expanded=true aria-selected=true>Root<div role=group><div role=treeitem>Leaf</div></div></div></div>
        <label for=own>Own field</label><x-box id=own></x-box>
        <script>reflects.ariaLabelledByElements = [c];
        customElements.define('x-box', class extends HTMLElement {
            static formAssociated = true;
            internals = Object.assign(this.attachInternals(), { role: 'checkbox', ariaChecked: 'true' });
        })</script>"#,
    );
    let Agreement { controls, missing, unsaid } = Agreement::on(&url, &home, &browser);
    assert!(controls >= 44, "{controls}");
    assert_eq!(missing, []);
    assert_eq!(unsaid, []);
}
