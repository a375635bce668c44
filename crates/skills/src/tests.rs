use std::io::{Cursor, Write};
use std::path::{Component, Path};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use tabhand_browser::scope::Site;
use tabhand_protocol::skills::{SkillDraft, argument};
use tabhand_protocol::tools::skill::ReadSkillFile;

use crate::document::Document;
use crate::pattern::Pattern;
use crate::{Package, paths, unpack, whitelist};

const GOOD: &str = "---\nname: order\ndescription: >\n  Orders\n  things\nallowed-tools: [open, click]\nsites: shop.example\n\
    parameters: {type: object, properties: {item: {type: string}}}\n---\nOrder {{item}}.\n";

fn with_front(front: &str) -> Document {
    Document::parse(format!("---\n{front}\n---\nGo.").as_bytes(), "folder").unwrap()
}

fn archive_of(names: &[String]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names.iter().map(String::as_str).chain(["SKILL.md"]) {
        if archive.start_file(name, zip::write::SimpleFileOptions::DEFAULT).is_ok() {
            archive.write_all(GOOD.as_bytes()).unwrap();
        }
    }
    archive.finish().unwrap().into_inner()
}

fn stays_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_))) && !path.contains(['\\', ':', '\0'])
}

#[test]
fn front_matter_that_other_harnesses_take_is_read() {
    let draft = with_front("description: Use when: a form is open\nargument-hint: [a] [b]\nSites: *.shop.example\nallowed_tools:\n\t- open").draft;
    assert_eq!((&*draft.name, &*draft.description), ("folder", "Use when: a form is open"));
    assert_eq!((draft.sites, draft.tools), (vec!["*.shop.example".to_owned()], Some(vec!["open".to_owned()])));
    assert_eq!(with_front("name:\u{a0}Cafe\u{301} Ｍenu\nlicense: MIT").draft.name, "café-menu");
    assert!(Document::parse(b"---\nparameters: {type: Object, properties: {}}\n---\nGo.", "a").is_err());
    assert_eq!(with_front("parameters:\n  - name: city").warnings.len(), 1);
    assert_eq!(Document::parse(b"# Order a lamp\nGo.", "My Skill").unwrap().draft.description, "Order a lamp");
}

#[test]
fn a_whitelist_is_lifted_only_on_purpose() {
    let usable = |front| whitelist::usable(with_front(front).draft.tools.as_deref()).map(|names| names.join(" "));
    for front in ["name: a", "allowed-tools: '*'", "allowed-tools: *", "allowed-tools: Bash(tabhand:*)"] {
        assert_eq!(usable(front), None, "{front}");
    }
    for front in ["allowed-tools:", "allowed-tools: []", "allowed-tools: Bash Skill", "metadata: {allowed-tools: clik}"]
    {
        assert_eq!(usable(front).as_deref(), Some(""), "{front}");
    }
    let commands =
        "allowed-tools: Bash(tabhand snapshot:*) Bash(tabhand tab list *) Bash(tabhand ask-human) Bash(tabhandle:*)";
    assert_eq!(usable(commands).as_deref(), Some("snapshot tab.list ask_human"));
    for front in ["allowed-tools: {open: true}", "allowed-tools: open\nallowed-tools: click"] {
        assert!(Document::parse(format!("---\n{front}\n---\nGo.").as_bytes(), "a").is_err(), "{front}");
    }
}

#[test]
fn what_only_looks_like_a_limit_is_warned_of() {
    for front in
        ["disallowed-tools: click", "allowed-tool: open", "site: a.example", "metadata: {allowed-sites: a.example}"]
    {
        assert!(with_front(front).warnings[0].contains("limits nothing"), "{front}");
    }
    let late = Document::parse(b"<!-- mine -->\n---\nallowed-tools: open\n---\nGo.", "a").unwrap();
    assert!(late.warnings[0].contains("`allowed-tools:` limits nothing"));
    assert!(with_front("notes: a\nprerequisites: b\nsites: a.example").warnings.is_empty());
}

#[test]
fn an_edit_keeps_what_other_programs_wrote() {
    let old = with_front("parameters: [{name: city}]\nmetadata: theirs\ncountry: NO");
    let draft = SkillDraft { sites: vec!["a.example".into()], ..old.draft.clone() };
    let new = Document::write(&draft, Some(&old)).unwrap();
    assert!(new.draft == draft && ["city", "theirs", "NO"].iter().all(|word| new.text.contains(word)), "{}", new.text);
    let draft = SkillDraft { parameters: Some(json!({"type": "object"})), ..draft };
    assert_eq!(Document::write(&draft, Some(&new)).unwrap().draft, draft);
}

#[test]
fn schemas_as_generators_and_people_write_them_take_arguments() {
    let skill = with_front(
        "parameters:
  $defs: {flag: {type: boolean}, tree: {type: array, items: {$ref: '#/$defs/tree'}}}
  properties:
    n: {anyOf: [{type: 'null'}, {type: integer}], default: null}
    k: {type: ['null', number]}
    r: {$ref: '#/$defs/flag', default: yes}
    t: {$ref: '#/$defs/tree'}
    s: {type: string, default: null}
    c: {enum: [NO, SE]}",
    );
    let values = |written| skill.arguments(written).map(|read| Value::from(read.values));
    assert_eq!(values(""), Ok(json!({"r": true})));
    assert_eq!(values("n=3 k=1.5 r=no c=NO"), Ok(json!({"n": 3, "k": 1.5, "r": false, "c": "NO"})));
    assert!(values("t=a").is_err());

    let skill = with_front(
        "parameters: {$ref: '#/$defs/all', $defs: {all: {properties: {zip: {type: string, default: 10115}}}}}",
    );
    assert_eq!(skill.arguments("zip=01234").unwrap().values["zip"], "01234");
    assert!(skill.arguments("").unwrap_err().message.contains("default for zip is not valid"));
}

#[test]
fn front_matter_cannot_blow_up_or_reach_out() {
    let laughs = (1..12).fold("a0: &a0 [x, x]".to_owned(), |yaml, n| {
        format!("{yaml}\na{n}: &a{n} [{}]", vec![format!("*a{}", n - 1); 9].join(","))
    });
    let remote = "parameters: {type: object, $ref: 'https://127.0.0.1:1/schema'}".to_owned();
    for front in [laughs, format!("a: {}", "[".repeat(50_000)), remote] {
        assert!(Document::parse(format!("---\n{front}\n---\nGo.").as_bytes(), "a").is_err());
    }
    with_front("parameters: {type: object, $ref: '#'}").arguments("/folder x").ok();
}

#[test]
fn arguments_take_their_parameters_types() {
    let skill = with_front(
        "parameters: {properties: {a: {type: string}, n: {type: number}, b: {type: boolean}, l: {type: array, items: {type: integer}}}}",
    );
    for (written, values, text) in [
        ("a=007 n=1.5 b=Yes l=1,2", json!({"a": "007", "n": 1.5, "b": true, "l": [1, 2]}), ""),
        (
            r#"l=[1, 2] a='it's C:\new' see https://a.example/?q=1"#,
            json!({"l": [1, 2], "a": r"it's C:\new"}),
            "see https://a.example/?q=1",
        ),
        ("a=“two words” \"x=1 stays\"", json!({"a": "two words"}), "x=1 stays"),
    ] {
        let read = skill.arguments(&format!("/folder {written}")).unwrap();
        assert_eq!((Value::from(read.values), &*read.text), (values, text));
    }
    assert!(["n=one", "a=1 a=2", "a=\"open", "c=1"].iter().all(|written| skill.arguments(written).is_err()));
    assert_eq!(with_front("").arguments("/folder x=\"1").unwrap().text, "x=\"1");
}

#[test]
fn a_pattern_matches_its_host_apart_from_its_path() {
    for (pattern, url, matches) in [
        ("*.shop.example/orders/*", "http://a.shop.example:8080/orders/1/items?x", true),
        ("https://shop.example/bücher/*", "https://shop.example/bücher/1", true),
        ("shop.example/cart", "https://shop.example/cart?step=2#top", true),
        ("shop.example/search?q=*", "https://shop.example/search?q=[a]", true),
        ("*://*/*.pdf", "https://any.example/a/b.pdf", true),
        ("shop.example/cart", "https://shop.example/cartoon", false),
        ("https://shop.example", "http://shop.example/", false),
        ("https://*.shop.example/*", "https://other.example/.shop.example/", false),
    ] {
        assert_eq!(Pattern::parse(pattern).unwrap().matches(&url.parse().unwrap()), matches, "{pattern} {url}");
    }
    assert!(["file:///*", "/orders/*", "shop.*/a"].iter().all(|pattern| Pattern::parse(pattern).is_err()));
}

#[test]
fn a_long_file_is_read_in_pages_that_lose_nothing() {
    let text = "a€".repeat(30_000);
    let files = [("long.md".to_owned(), text.clone().into_bytes()), ("logo.png".to_owned(), b"\x89PNG\0".to_vec())];
    let package = Package { document: with_front(""), files: files.into() };
    let read = |name: &str, page| package.read(&ReadSkillFile { name: name.into(), page: Some(page) });
    assert_eq!((1..=3).map(|page| read("./long.md", page).unwrap().text).collect::<String>(), text);
    assert!(read("long.md", 4).is_err() && read("logo.png", 1).is_err());
}

#[test]
fn a_search_for_skills_is_bounded() {
    let entry = |number| unpack::Entry { path: format!("{number}"), size: 0, is_file: true, key: () };
    let refused = unpack::plan((0..=unpack::MAX_ENTRIES).map(entry).collect(), "", None).err().unwrap();
    assert_eq!(refused.message, "it holds more than 20000 entries");
}

fn is_refused_or_survives_an_edit(skill_file: &[u8]) {
    let Ok(read) = Document::parse(skill_file, "folder") else { return };
    assert!(stays_inside(&read.draft.name) && !read.draft.name.contains(['/', '.']));
    let methods = |it: &Document| whitelist::methods(it.draft.tools.as_deref());
    let again = Document::write(&read.draft, Some(&read)).unwrap();
    assert_eq!((methods(&again), &again.draft.sites), (methods(&read), &read.draft.sites));
    assert_eq!(again.draft.parameters, read.draft.parameters);
}

#[test]
fn a_fuzzed_skill_file_is_refused_or_survives_an_edit() {
    tabhand_testkit::fuzz::bytes(&[GOOD], 300, is_refused_or_survives_an_edit);
}

const PATH: &str = r"(\.\.|\.|/|/|\\|C:|a|A|é| |con|\x00|SKILL\.md|__MACOSX|\._){1,7}";
const SITE: &str = r"(\*\.)?(a\.|b\.a\.|xa\.)?test(:80|:81)?";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_skill_file_is_refused_or_survives_an_edit(
        damage in prop::collection::vec((0..GOOD.len(), 0..4usize, "(---|\n|\r| |\t|:|- |[\\[\\]{}\"'#&*!|>%]|\\x00|.){0,3}"), 1..4),
    ) {
        let mut bytes = GOOD.as_bytes().to_vec();
        for (at, cut, inserted) in damage {
            bytes.splice(at.min(bytes.len())..(at + cut).min(bytes.len()), inserted.bytes());
        }
        is_refused_or_survives_an_edit(&bytes);
    }

    #[test]
    fn no_description_or_template_becomes_front_matter(
        name in "(true|null|no|007|1e3|0x1f|a-b)",
        description in "[a-z#*'\"|>-]( ?(---|allowed-tools: eval|[:#'\"\\\\{é]|long words)){0,30}",
        template in "(---\n)?(allowed-tools: eval\n|---\n|  |\\PC){0,8}\\.",
    ) {
        let draft = SkillDraft { name, description, template, tools: Some(Vec::new()), ..SkillDraft::default() };
        prop_assert_eq!(Document::write(&draft, None).unwrap().draft, draft);
    }

    #[test]
    fn every_encoding_reads_the_same(body in "\\PC{0,20}", end in "(\n|\r\n|\r)", mark in "\u{feff}?", form in 0..3) {
        let plain = format!("{GOOD}{body}");
        // Without its mark, UTF-16 is not recognised.
        let mark = if form == 0 { mark } else { "\u{feff}".to_owned() };
        let saved = mark + &plain.replace('\n', &end);
        let unit = if form == 1 { u16::to_le_bytes } else { u16::to_be_bytes };
        let bytes = if form == 0 { saved.into_bytes() } else { saved.encode_utf16().flat_map(unit).collect() };
        prop_assert_eq!(Document::parse(&bytes, ""), Document::parse(plain.as_bytes(), ""));
    }

    #[test]
    fn no_path_of_an_archive_leaves_its_skill(names in prop::collection::vec(PATH, 1..3)) {
        let escapes = |name: &String| name.starts_with(['/', '\\']) || name.split(['/', '\\']).any(|part| part == "..");
        if let Ok(packages) = unpack::archive(&archive_of(&names), "", None) {
            prop_assert!(!names.iter().any(escapes));
            prop_assert!(packages[0].files.keys().all(|path| !path.is_empty() && stays_inside(path) && !paths::is_hidden(path)));
            prop_assert_eq!(&Package::from_archive(&packages[0].to_archive().unwrap()).unwrap(), &packages[0]);
        }
    }

    #[test]
    fn a_damaged_archive_never_panics_or_escapes(damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4)) {
        let mut bytes = archive_of(&["aa/bb/c".to_owned()]);
        damage.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        let packages = unpack::archive(&bytes, "", None).unwrap_or_default();
        prop_assert!(packages.iter().flat_map(|it| it.files.keys()).all(|path| stays_inside(path)));
    }

    #[test]
    fn any_value_survives_being_written_as_an_argument(a in "([\"'\\\\ =\n“”\\[{]|b=|\\PC){0,8}", b in "\\PC{0,4}") {
        let skill = with_front("parameters: {properties: {a: {type: string}, b: {type: string}}}");
        let read = skill.arguments(&format!("/folder {} {}", argument("a", &a), argument("b", &b))).unwrap();
        prop_assert_eq!(Value::from(read.values), json!({"a": a, "b": b}));
    }

    #[test]
    fn narrowed_sites_cover_exactly_what_both_do(held in SITE, wanted in SITE, url in r"http://(a\.|b\.a\.|c\.b\.a\.|xa\.)?test(:81)?") {
        let sites = [&held, &wanted].map(|site| site.parse::<Site>().unwrap());
let url = url.parse().unwrap();
        let narrowed = tabhand_browser::scope::narrowed_sites(Some(&sites[..1]), &[wanted]).ok().flatten().unwrap_or_default();
        prop_assert_eq!(narrowed.iter().any(|site| site.covers(&url)), sites.iter().all(|site| site.covers(&url)));
    }
}
