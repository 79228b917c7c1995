//! Headless Chromium and Firefox, driven through ChromeDriver and geckodriver.

use std::cell::Cell;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use fantoccini::actions::{
    InputSource, KeyAction, KeyActions, MOUSE_BUTTON_LEFT, MouseActions, PointerAction,
};
pub use fantoccini::key::Key;
use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use url::Url;

pub const PHONE: u32 = 375;
pub const DESKTOP: u32 = 1200;

const PROBES: &str = include_str!("probes.js");

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Engine {
    Chromium,
    Firefox,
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
    runtime: Runtime,
    client: Client,
    _driver: Driver,
}

struct Driver(Child);

impl Drop for Driver {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.runtime.block_on(self.client.clone().close());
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
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(engine.capabilities()).unwrap());
        let address = format!("http://127.0.0.1:{port}");
        let client = runtime.block_on(builder.connect(&address)).unwrap();
        let browser = Self {
            engine,
            width: Cell::new(width),
            runtime,
            client,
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
            let resized = self.client.set_window_size(width, 800);
            self.runtime.block_on(resized).unwrap();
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
        self.visit(Url::from_file_path(file).unwrap().as_str());
    }

    /// Without the probes, for a page that forbids `eval`.
    pub fn go(&self, address: &str) {
        self.runtime.block_on(self.client.goto(address)).unwrap();
    }

    pub fn reload(&self) {
        self.runtime.block_on(self.client.refresh()).unwrap();
    }

    /// Gives a file chooser a file on the disk, as a user would.
    pub fn choose_file(&self, selector: &str, file: &Path) {
        let choose = async {
            let chooser = self.client.find(Locator::Css(selector)).await?;
            chooser.send_keys(file.to_str().unwrap()).await
        };
        self.runtime.block_on(choose).unwrap();
    }

    pub fn enter_frame(&self) {
        self.runtime.block_on(self.client.enter_frame(0)).unwrap();
    }

    /// Presses the mouse at the first place in the window, and lets go at the second.
    pub fn drag(&self, [from, to]: [[f64; 2]; 2]) {
        let at = |[x, y]: [f64; 2]| PointerAction::MoveTo {
            duration: None,
            x,
            y,
        };
        let button = MOUSE_BUTTON_LEFT;
        let mouse = MouseActions::new("mouse".to_owned())
            .then(at(from))
            .then(PointerAction::Down { button })
            .then(at(to))
            .then(PointerAction::Up { button });
        self.runtime
            .block_on(self.client.perform_actions(mouse))
            .unwrap();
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
        serde_json::from_value(
            self.runtime
                .block_on(self.client.execute(&script, Vec::new()))
                .unwrap(),
        )
        .unwrap()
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
        let value = char::from(key);
        let keys = KeyActions::new("keys".to_owned())
            .then(KeyAction::Down { value })
            .then(KeyAction::Up { value });
        self.runtime
            .block_on(self.client.perform_actions(keys))
            .unwrap();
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

    fn post(&self, path: &'static str, body: Value) -> Value {
        self.runtime
            .block_on(self.client.issue_cmd(Extension { path, body }))
            .unwrap()
    }
}

/// One of ChromeDriver's commands beyond the WebDriver standard.
#[derive(Debug)]
struct Extension {
    path: &'static str,
    body: Value,
}

impl WebDriverCompatibleCommand for Extension {
    fn endpoint(&self, base: &Url, session: Option<&str>) -> Result<Url, url::ParseError> {
        base.join(&format!(
            "session/{}/{}",
            session.unwrap_or_default(),
            self.path
        ))
    }

    fn method_and_body(&self, _: &Url) -> (http::Method, Option<String>) {
        (http::Method::POST, Some(self.body.to_string()))
    }
}
