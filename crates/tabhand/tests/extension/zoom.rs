//! A site that the user has zoomed.

use serde_json::json;

use crate::Desktop;

#[test]
fn pictures_and_the_mouse_agree_on_a_zoomed_page() {
    const BLUE: [u8; 3] = [0, 0, 255];
    let desktop = Desktop::new();
    let Desktop { home, browser, site, .. } = &desktop;
    let html = r#"<body style="margin:0;height:1500px">
        <div id=far style="position:absolute;top:1200px;left:300px;width:80px;height:40px;background:#f00"></div>
        <div style="position:fixed;right:20px;bottom:20px;width:20px;height:20px;background:#00f" onclick="mark('hit')"></div>"#;
    home.ok(&["open", &site.page("/zoomed", html)]);
    let picture = |options: &[&str]| {
        home.ok(&[&["screenshot"], options, &["shot.png"]].concat());
        image::open(home.path().join("shot.png")).unwrap().into_rgb8()
    };
    for (hits, zoom) in [(1, 1.5), (2, 0.9)] {
        browser.chrome(&format!("chrome.tabs.setZoom({}, {zoom})", desktop.current_tab("default")));
        let size = home.data(&["eval", "[innerWidth, innerHeight]"])["value"].take();
        let viewport = picture(&[]);
        let (width, height) = viewport.dimensions();
        let is_near = |side: u32, wanted: &serde_json::Value| u64::from(side).abs_diff(wanted.as_u64().unwrap()) <= 1;
        assert!(is_near(width, &size[0]) && is_near(height, &size[1]), "{width}×{height} for {size}");
        let (x, y, _) = viewport.enumerate_pixels().find(|(.., pixel)| pixel.0 == BLUE).expect("the corner is in it");
        home.ok(&["mouse", "click", &(x + 5).to_string(), &(y + 5).to_string()]);
        assert_eq!(site.marks("hit"), vec![json!(true); hits]);

        let far = picture(&["#far"]);
        assert_eq!([far.get_pixel(2, 2).0, far.get_pixel(77, 37).0], [[255, 0, 0]; 2]);
    }
}
