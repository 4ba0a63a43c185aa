//! `report.html`.

use emu_tests::{Project, json};

#[test]
fn the_report_shows_plans_and_textures_needs_no_other_file_and_keeps_names_as_text() {
    const NAME: &str = "<script>alert(1)<\"&";
    let picture =
        greybox_art::paint::png([300, 300], |at| glam::vec4(at.x as f32 / 300.0, 0.5, 0.0, 1.0));
    let game = Project::with_scene(json!({"objects": [
        {"name": NAME, "components": {"room": {}, "collider": {"size": [8, 0.2, 8]}, "nav_mesh_surface": {}}},
        {"name": "B", "position": [8, 0, 0], "components": {"room": {}, "mesh_renderer": {"texture": "a&b.png"}}},
        {"position": [40, 0, 0], "name": NAME.replace('1', "2"), "components": {"portal": {"from": NAME, "to": "B"}}},
    ]}))
    .file("a&b.png", picture)
    .bake();
    let html = &game.game.report_html;
    assert!(!html.contains("<script") && html.contains("&lt;script&gt;alert(2)&lt;&quot;&amp;"));
    for part in ["room", "portal", "collider", "navigation"] {
        assert!(html.contains(&format!("<path class=\"{part}\" d=\"M")), "{part}");
    }
    assert!(
        html.contains("a&amp;b.png<br>300×300 to 256×256")
            && html.contains("the mesh builtin:cube")
    );
    let links = html.split("src=\"").skip(1).chain(html.split("href=\"").skip(1));
    assert_eq!(links.map(|it| &it[..10]).collect::<Vec<_>>(), ["data:image"; 3]);
    let report = game.report();
    let users = report["scenes"][0]["ram_users"].as_array().unwrap().iter();
    let sum: u64 = users.map(|it| it["bytes"].as_u64().unwrap()).sum();
    assert!(sum.abs_diff(report["scenes"][0]["ram_bytes"].as_u64().unwrap()) < 1024);
}
