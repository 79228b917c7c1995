//! Headless Chromium and Firefox, driven through ChromeDriver and geckodriver.
//!
//! Each method is one or two requests of [WebDriver](https://www.w3.org/TR/webdriver2/), which is JSON over HTTP.

use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::Agent;

pub const PHONE: u32 = 375;
pub const DESKTOP: u32 = 1200;

const PROBES: &str = include_str!("probes.js");

/// WebDriver names an element by an object with this one key.
const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Engine {
    Chromium,
    Firefox,
}

/// Each key has the character that WebDriver gives it.
#[derive(Debug, Clone, Copy)]
pub enum Key {
    Enter = 0xE007,
    End = 0xE010,
    Home = 0xE011,
    Left = 0xE012,
    Right = 0xE014,
    Delete = 0xE017,
}

/// Runs each named function as the tests `NAME::chromium` and `NAME::firefox`.
macro_rules! in_each_engine {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            fn chromium() {
                super::$name($crate::driver::Engine::Chromium);
            }

            #[test]
            fn firefox() {
                super::$name($crate::driver::Engine::Firefox);
            }
        }
    )+};
}
pub(crate) use in_each_engine;

pub struct Browser {
    engine: Engine,
    width: Cell<u32>,
    agent: Agent,
    /// The address under which the driver takes this browser's commands.
    session: String,
    _driver: Driver,
}

/// A server, which ends when this is dropped.
pub struct Driver(pub Child);

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
    }
}

/// The program that the environment variable `setting` names, or else the first of `names` on `PATH`.
pub fn program(setting: &str, names: &[&str]) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut places = names
        .iter()
        .flat_map(|name| std::env::split_paths(&path).map(move |folder| folder.join(name)));
    let found = std::env::var_os(setting)
        .map(PathBuf::from)
        .or_else(|| places.find(|place| place.is_file()));
    found.unwrap_or_else(|| {
        panic!(
            "{} is not on PATH: run `./bootstrap test`, or set {setting}",
            names[0]
        )
    })
}

/// The `file:` address of an absolute path.
pub fn address_of(file: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-');
    let path = utf8_percent_encode(file.to_str().unwrap(), ESCAPED);
    format!("file://{path}")
}

/// The value of the driver's reply. An error, such as a script's exception, fails the test.
fn post(agent: &Agent, address: &str, body: &Value) -> Value {
    let request = agent.post(address).content_type("application/json");
    let response = request.send(body.to_string()).unwrap();
    let status = response.status();
    let reader = BufReader::new(response.into_body().into_reader());
    let mut reply: Value = serde_json::from_reader(reader).unwrap();
    assert!(status.is_success(), "{address}: {reply}");
    reply["value"].take()
}

fn is_root() -> bool {
    Command::new("id")
        .arg("-u")
        .output()
        .is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}

impl Engine {
    /// The running driver, and its port.
    fn driver(self) -> (Driver, u16) {
        let (setting, name, announcement) = match self {
            Self::Chromium => ("CHROMEDRIVER", "chromedriver", "successfully on port "),
            Self::Firefox => ("GECKODRIVER", "geckodriver", "Listening on 127.0.0.1:"),
        };
        let mut command = Command::new(program(setting, &[name]));
        command.arg("--port=0");
        if self == Self::Firefox {
            command.arg("--websocket-port=0");
        }
        let command = command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = Driver(command.spawn().unwrap());
        let output = BufReader::new(driver.0.stdout.take().unwrap());
        let mut lines = output.lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            let (_, port) = line.split_once(announcement)?;
            port.trim_end_matches('.').parse().ok()
        });
        // A driver whose output nobody reads would stop.
        std::thread::spawn(move || lines.for_each(drop));
        (driver, port.expect("the driver names its port"))
    }

    /// No name resolves, so a page that does make a request reaches nothing.
    fn capabilities(self) -> Value {
        let timeouts = json!({ "script": 120_000 });
        if self == Self::Firefox {
            let options = json!({
                "binary": program("FIREFOX", &["firefox-esr", "firefox"]),
                "args": ["-headless"],
                "prefs": { "network.dns.disabled": true },
            });
            return json!({ "moz:firefoxOptions": options, "timeouts": timeouts });
        }
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ];
        // Chromium's sandbox refuses to run as root.
        arguments.extend(is_root().then_some("--no-sandbox"));
        json!({
            "goog:chromeOptions": { "binary": program("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"]), "args": arguments, "perfLoggingPrefs": { "enablePage": false } },
            "goog:loggingPrefs": { "browser": "WARNING", "performance": "ALL" },
            "timeouts": timeouts,
        })
    }
}

impl Browser {
    /// Chromium, which alone has the logs, the emulation and the other developer tools below.
    pub fn start(width: u32) -> Self {
        Self::of(Engine::Chromium, width)
    }

    pub fn of(engine: Engine, width: u32) -> Self {
        let (driver, port) = engine.driver();
        // A driver may close an idle connection at any time, so none is kept.
        let agent = Agent::config_builder()
            .proxy(None)
            .max_idle_connections(0)
            .http_status_as_error(false)
            .build()
            .new_agent();
        let sessions = format!("http://127.0.0.1:{port}/session");
        let wanted = json!({ "capabilities": { "alwaysMatch": engine.capabilities() } });
        let opened = post(&agent, &sessions, &wanted);
        let browser = Self {
            engine,
            width: Cell::new(width),
            agent,
            session: format!("{sessions}/{}", opened["sessionId"].as_str().unwrap()),
            _driver: driver,
        };
        browser.resize(width);
        if engine == Engine::Chromium {
            browser.preload(PROBES);
        }
        browser
    }

    /// Runs a script before those of every page opened from now on.
    pub fn preload(&self, source: &str) {
        self.devtools(
            "Page.addScriptToEvaluateOnNewDocument",
            json!({ "source": source }),
        );
    }

    pub fn resize(&self, width: u32) {
        self.width.set(width);
        if self.engine == Engine::Firefox {
            self.post("window/rect", json!({ "width": width, "height": 800 }));
            return self.narrow_the_page();
        }
        let metrics =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
        self.devtools(
            "Emulation.setScrollbarsHidden",
            json!({ "hidden": width == PHONE }),
        );
    }

    /// A window of Firefox cannot be as narrow as a phone.
    fn narrow_the_page(&self) {
        let style = format!("scrollbar-width: none; max-width: {}px", self.width.get());
        self.value::<String>(&format!("document.documentElement.style = {style:?}"));
    }

    /// `medium` is `screen` or `print`, and `scheme` is `light` or `dark`.
    pub fn emulate(&self, medium: &str, scheme: &str) {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        self.devtools(
            "Emulation.setEmulatedMedia",
            json!({ "media": medium, "features": features }),
        );
    }

    pub fn open(&self, file: &Path) {
        assert!(file.is_file(), "{} is missing", file.display());
        self.visit(&address_of(file));
    }

    /// Without the probes, for a page that forbids `eval`.
    pub fn go(&self, address: &str) {
        self.post("url", json!({ "url": address }));
    }

    pub fn reload(&self) {
        self.post("refresh", json!({}));
    }

    /// Gives a file chooser a file on the disk, as a user would.
    pub fn choose_file(&self, selector: &str, file: &Path) {
        let query = json!({ "using": "css selector", "value": selector });
        let chooser = self.post("element", query);
        let id = chooser[ELEMENT_KEY].as_str().unwrap();
        self.post(&format!("element/{id}/value"), json!({ "text": file }));
    }

    pub fn enter_frame(&self) {
        self.post("frame", json!({ "id": 0 }));
    }

    /// Presses the mouse at the first place in the window, and lets go at the second.
    pub fn drag(&self, [from, to]: [[f64; 2]; 2]) {
        let at = |[x, y]: [f64; 2]| json!({ "type": "pointerMove", "x": x, "y": y });
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        let actions = [at(from), down, at(to), up];
        let mouse = json!({ "type": "pointer", "id": "mouse", "actions": actions });
        self.post("actions", json!({ "actions": [mouse] }));
    }

    pub fn visit(&self, address: &str) {
        self.go(address);
        if self.engine == Engine::Firefox {
            self.value::<()>(&format!("window.eval({})", json!(PROBES)));
            self.narrow_the_page();
        }
    }

    /// The value of a JavaScript expression, which may use `probes.js` and may be a promise.
    pub fn value<T: DeserializeOwned>(&self, expression: &str) -> T {
        let script = format!("return {expression}");
        let value = self.post("execute/sync", json!({ "script": script, "args": [] }));
        serde_json::from_value(value).unwrap()
    }

    /// Presses a real key in the first element that matches.
    pub fn press(&self, selector: &str, key: Key) {
        let focus = format!("document.querySelector({selector:?}).focus()");
        assert!(self.value::<bool>(&format!(
            "({focus}, document.activeElement.matches({selector:?}))"
        )));
        self.press_again(key);
    }

    /// Presses a key where the focus already is.
    pub fn press_again(&self, key: Key) {
        let value = char::from_u32(key as u32).unwrap();
        let actions = ["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": value }));
        let keys = json!({ "type": "key", "id": "keys", "actions": actions });
        self.post("actions", json!({ "actions": [keys] }));
    }

    /// The console's warnings and errors since the last call.
    pub fn complaints(&self) -> Vec<String> {
        self.log("browser")
    }

    /// The addresses asked for since the last call, without `data:` ones.
    pub fn requests(&self) -> Vec<String> {
        let events = self
            .log("performance")
            .into_iter()
            .map(|entry| serde_json::from_str::<Value>(&entry).unwrap());
        let requests =
            events.filter(|event| event["message"]["method"] == "Network.requestWillBeSent");
        let addresses = requests.map(|event| {
            event["message"]["params"]["request"]["url"]
                .as_str()
                .unwrap()
                .to_owned()
        });
        addresses
            .filter(|address| !address.starts_with("data:"))
            .collect()
    }

    pub fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.post(
            "goog/cdp/execute",
            json!({ "cmd": command, "params": parameters }),
        )
    }

    fn log(&self, kind: &str) -> Vec<String> {
        let entries = self.post("se/log", json!({ "type": kind }));
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["message"].as_str().unwrap().to_owned())
            .collect()
    }

    fn post(&self, command: &str, body: Value) -> Value {
        post(&self.agent, &format!("{}/{command}", self.session), &body)
    }
}
