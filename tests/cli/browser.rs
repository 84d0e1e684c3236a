//! The report in headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

/// Chromium reads commands from descriptor 3 and answers on 4.
const LAUNCH: &str = r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic \
    --no-first-run --disable-background-networking --disable-component-update --disable-sync \
    --window-size=1200,1000";

const PATIENCE: Duration = Duration::from_secs(120);

struct Browser {
    process: Child,
    messages: Receiver<Value>,
    /// Of the one tab.
    session: Option<Value>,
    calls: u64,
    events: Vec<Value>,
    /// The address of each page that was opened.
    pages: Vec<String>,
}

impl Browser {
    fn start(folder: &Path) -> Self {
        let is_root = folder.metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", LAUNCH, "sh"])
            .args(FLAGS.split_whitespace())
            .arg(format!("--user-data-dir={}/profile", folder.display()))
            // Chromium's sandbox refuses to run as root.
            .args(is_root.then_some("--no-sandbox"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (answers, (sender, messages)) = (process.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut answers = BufReader::new(answers).split(0).map_while(Result::ok);
            answers.try_for_each(|text| sender.send(serde_json::from_slice(&text).unwrap()))
        });
        let mut browser = Self {
            process,
            messages,
            session: None,
            calls: 0,
            events: Vec::new(),
            pages: Vec::new(),
        };
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let answer = self.messages.recv_timeout(PATIENCE);
            let mut message = answer.expect("no answer from chromium; $CHROMIUM may name another");
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    fn evaluate(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", params);
        assert!(answer["exceptionDetails"].is_null(), "{script}: {answer}");
        answer["result"]["value"].take()
    }

    fn open(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
        self.evaluate("new Promise(done => document.readyState == 'complete' ? done() : onload = () => done())");
    }

    /// Sends mouse `events` at these fractions of an element's width and height.
    fn mouse(&mut self, events: &[&str], id: &str, across: f64, down: f64) {
        let place = self.evaluate(&format!(
            "{{ const element = document.getElementById('{id}');
                element.scrollIntoView({{block: 'center'}});
                const box = element.getBoundingClientRect();
                [box.left + {across} * box.width, box.top + {down} * box.height] }}"
        ));
        for event in events {
            let button = if *event == "mouseMoved" { "none" } else { "left" };
            let params = json!({"type": event, "x": place[0], "y": place[1], "button": button, "clickCount": 1});
            self.call("Input.dispatchMouseEvent", params);
        }
    }

    fn press(&mut self, key: &str) {
        self.call("Input.dispatchKeyEvent", json!({"type": "rawKeyDown", "key": key}));
    }

    fn width(&mut self) -> u64 {
        self.evaluate("+document.getElementById('width').value").as_u64().unwrap()
    }

    fn text(&mut self, id: &str) -> String {
        self.evaluate(&format!("document.getElementById('{id}').textContent"))
            .as_str()
            .unwrap()
            .to_owned()
    }

    fn click(&mut self, id: &str) {
        self.mouse(&["mousePressed", "mouseReleased"], id, 0.5, 0.5);
    }

    /// Types a position into the search field.
    fn go_to(&mut self, position: &str) {
        self.evaluate(&format!("document.getElementById('sought').value = {}", json!(position)));
        self.click("go");
    }

    /// What the page says of the cell at these fractions of the canvas.
    fn hover(&mut self, across: f64, down: f64) -> String {
        self.mouse(&["mouseMoved"], "cells", across, down);
        self.text("hover")
    }

    /// The canvas, once it has been drawn.
    fn picture(&mut self) -> Value {
        self.evaluate("new Promise(requestAnimationFrame).then(() => document.getElementById('cells').toDataURL())")
    }

    /// Begins a game with the `button`, and plays the first option that a CSS `selector` finds until the
    /// game ends. Gives the page's last words.
    fn play_out(&mut self, button: &str, selector: &str) -> String {
        self.click(button);
        self.evaluate(
            "document.getElementById('hints').checked || document.getElementById('hints').click()",
        );
        while self.text("verdict").starts_with("Your move") {
            self.evaluate(&format!("document.querySelector('#options {selector}').click()"));
        }
        let verdict = self.text("verdict");
        self.click("leave");
        verdict
    }

    /// Writes the report on `game` in `folder`, and waits until its script has run.
    fn report(&mut self, folder: &Path, game: &str) {
        let file = format!("{}.html", self.pages.len());
        crate::run_in(folder, &format!("report {game} -o {file}")).success();
        let url = format!("file://{}/{file}", folder.display());
        self.open(&url);
        self.pages.push(url);
        let is_ready = "document.getElementById('verdict').textContent";
        self.evaluate(&format!("new Promise(done => setInterval(() => {is_ready} && done(), 20))"));
    }

    /// Checks that no page had an error, or asked for anything but its own file.
    fn finish(self) {
        let events =
            |method: &'static str| self.events.iter().filter(move |it| it["method"] == method);
        for method in ["Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"] {
            assert_eq!(events(method).next(), None);
        }
        let requests =
            events("Network.requestWillBeSent").map(|it| &it["params"]["request"]["url"]);
        let files: Vec<_> =
            requests.filter_map(Value::as_str).filter(|it| !it.starts_with("data:")).collect();
        assert_eq!(files, self.pages);
    }
}

impl Drop for Browser {
    /// Chromium ends when its commands do, and `wait` closes their pipe.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn the_table_follows_the_slider_the_keys_and_the_mouse_offline() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Browser::start(folder.path());
    browser.report(folder.path(), "kayles --to 199");
    assert_eq!(browser.width(), 12);
    let before = browser.picture();
    browser.mouse(&["mousePressed", "mouseReleased"], "slider", 0.4, 0.5);
    let width = browser.width();
    assert!((35..45).contains(&width) && browser.picture() != before, "{width}");
    ["ArrowRight", "ArrowRight", "ArrowLeft"].into_iter().for_each(|key| browser.press(key));
    assert_eq!(browser.width(), width + 1);

    let graph = "from,to\n\"<b>&\"\"\",</script>\n</script>,z\n";
    std::fs::write(folder.path().join("<b>&\".csv"), graph).unwrap();
    browser.report(folder.path(), "graph:<b>&\".csv");
    browser.go_to("<b>&\"");
    assert_eq!([browser.text("position"), browser.text("options")], ["<b>&\"", "</script>"]);
    assert!(browser.evaluate("document.title").as_str().unwrap().contains("<b>&\".csv"));
    assert_eq!(browser.evaluate("document.querySelectorAll('b').length"), 0);
    browser.finish();
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn a_table_of_a_million_cells_zooms_to_one() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Browser::start(folder.path());
    std::fs::write(
        folder.path().join("rook.game"),
        "(a, b) -> (a - 1, b)\n(a, b) -> (a, b - k) for k in 1..2\n",
    )
    .unwrap();
    browser.report(folder.path(), "rook.game --to 999");
    let pointed = |browser: &mut Browser, across| {
        let said = browser.hover(across, 0.5);
        let numbers = said.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
        let [a, b, nimber]: [u64; 3] = numbers.take(3).collect::<Vec<_>>().try_into().unwrap();
        assert_eq!(nimber, (a % 2) ^ (b % 3), "{said}");
        (a, b)
    };
    let spread = |browser: &mut Browser| pointed(browser, 0.5).1 - pointed(browser, 0.3).1;
    assert!(spread(&mut browser) > 100);
    (0..7).for_each(|_| browser.click("zoom-in"));
    assert!((1..5).contains(&spread(&mut browser)));

    browser.go_to("701, 802");
    let (a, b) = pointed(&mut browser, 0.53);
    assert_eq!((a, b, browser.text("position")), (701, 802, "701,802".to_owned()));
    assert!(browser.text("hover").ends_with("nimber 0; 3 options"));
    browser.mouse(&["mousePressed"], "cells", 0.9, 0.5);
    browser.mouse(&["mouseMoved", "mouseReleased"], "cells", 0.1, 0.5);
    assert!(pointed(&mut browser, 0.53).1 > b + 5);
    browser.finish();
}

#[test]
#[ignore = "needs Chromium; .ci/run installs it"]
fn games_are_played_to_the_end_and_the_right_player_wins() {
    let folder = tempfile::tempdir().unwrap();
    let mut browser = Browser::start(folder.path());
    // The first player wins each of these positions.
    let games = [
        ("kayles", "17"),
        ("kayles --misere", "13"),
        ("wythoff --to 20", "13,20"),
        ("mock-turtles --to 12", "9"),
        ("cram:4x5", "...../...../...../....."),
    ];
    for (game, position) in games {
        browser.report(folder.path(), game);
        browser.go_to(position);
        let (if_you_win, if_you_lose) =
            if game.ends_with("misere") { ("You", "The page") } else { ("The page", "You") };
        assert_eq!(
            browser.play_out("begin", ".winning"),
            format!("{if_you_win} cannot move. You win."),
            "{game}"
        );
        assert_eq!(
            browser.play_out("begin-second", "button"),
            format!("{if_you_lose} cannot move. The page wins."),
            "{game}"
        );
    }
    browser.finish();
}
