//! The page in headless Chromium, found on the path or through `CHROMIUM`.

use std::{
    env, fs,
    io::{self, Write},
    process::Command,
};

use serde_json::{Value, json};
use swarmbench_reports::{Run, html};

use crate::{FORMAT_1, case, history::stepped, run, sweep, verdict::sequence};

/// Loads the report in a frame as narrow as a phone and with scripts off, unfolds it, and measures it.
const INSPECTOR: &str = r#"<!DOCTYPE html><body><iframe sandbox="allow-same-origin" src="report.html" width="360" height="700"></iframe>
<script>onload = () => {
  const page = frames[0].document, all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(folded => folded.open = true);
  const brightness = (element, part) => frames[0].getComputedStyle(element)[part].match(/\d+/g).slice(0, 3).reduce((sum, n) => sum + +n, 0) / 3;
  const clipped = all("svg text").filter(text => {
    const own = text.getBoundingClientRect(), chart = text.ownerSVGElement.getBoundingClientRect();
    return own.width > 0 && (own.left < chart.left - 1 || own.right > chart.right + 1 || own.bottom > chart.bottom + 1);
  });
  document.body.textContent = "FOUND" + JSON.stringify({
    charts: all("svg").length,
    cut: all("td").filter(cell => /×|baseline/.test(cell.textContent) && /^speed-up/.test(cell.closest("table").rows[0].cells[cell.cellIndex].textContent) && cell.getBoundingClientRect().right > 361).length,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    clipped: clipped.map(text => text.textContent.trim()),
    fetched: frames[0].performance.getEntriesByType("resource").length + all("script").length,
    page: brightness(page.body, "backgroundColor"),
    ink: brightness(all("svg text")[0], "fill"),
  }) + "FOUND";
}</script>"#;

fn inspect(run: &Run, dark: bool) -> Option<Value> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.html"), html::report(run)).unwrap();
    fs::write(folder.path().join("inspector.html"), INSPECTOR).unwrap();
    let mut command = Command::new(env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into()));
    command.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--dump-dom",
    ]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--allow-file-access-from-files",
    ]);
    command.arg(format!("--blink-settings=preferredColorScheme={}", u8::from(!dark)));
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium will not start as root with its sandbox on.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&folder.path().metadata().unwrap()) == 0 {
        command.arg("--no-sandbox");
    }
    let output = match command.arg(folder.path().join("inspector.html")).output() {
        Err(error) if error.kind() == io::ErrorKind::NotFound && env::var_os("CHROMIUM").is_none() => {
            io::stderr()
                .write_all(b"\n*** SKIPPED: a browser test, because chromium is not on the path ***\n")
                .unwrap();
            return None;
        }
        other => other.unwrap(),
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let found = dom.split("FOUND").nth(1).and_then(|text| serde_json::from_str(text).ok());
    Some(found.unwrap_or_else(|| panic!("{dom}\n{}", String::from_utf8_lossy(&output.stderr))))
}

#[test]
fn the_page_fits_a_phone_in_both_themes_for_one_case_and_for_five_hundred() {
    let long_name = run([case(&"long".repeat(40), 1e6), case("<script>", 2e6)]);
    let runs = [
        (run([sequence("tuned", 1e5, 9e7)]), false),
        (long_name, false),
        (stepped(), true),
        (Run::from_json(FORMAT_1).unwrap(), true),
        (sweep(50), false),
    ];
    for (run, dark) in runs {
        let Some(found) = inspect(&run, dark) else { return };
        assert_eq!(
            [&found["overflow"], &found["clipped"], &found["fetched"], &found["cut"]],
            [&json!(0), &json!([]), &json!(0), &json!(0)],
            "{found}"
        );
        let [page, ink] = ["page", "ink"].map(|part| found[part].as_f64().unwrap());
        assert!(found["charts"] != 0 && (page < 128.0) == dark && (page - ink).abs() > 150.0, "{found}");
    }
}
