//! Headless Chromium, driven through ChromeDriver.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use fantoccini::wd::WebDriverCompatibleCommand;
use fantoccini::{Client, ClientBuilder};
use hyper_util::client::legacy::connect::HttpConnector;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::runtime::Runtime;
use url::Url;

pub const PHONE: u32 = 375;
pub const DESKTOP: u32 = 1200;

/// Keys by their names and codes in the DOM.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Key {
    Enter = 13,
    End = 35,
    Home = 36,
    ArrowLeft = 37,
    ArrowRight = 39,
}

pub struct Browser {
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

impl Browser {
    pub fn start(width: u32) -> Self {
        let mut command = Command::new(program("CHROMEDRIVER", &["chromedriver"]));
        let mut driver = Driver(
            command
                .arg("--port=0")
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap())
            .lines()
            .map_while(Result::ok);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?
                .1
                .trim_end_matches('.')
                .parse::<u16>()
                .ok()
        });

        // No name resolves, so a page that does make a request reaches nothing.
        let mut arguments = vec![
            "--headless",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--disable-features=BackForwardCache,RenderDocument,SpareRendererForSitePerProcess",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ];
        // Chromium's sandbox refuses to run as root.
        arguments.extend(is_root().then_some("--no-sandbox"));
        let capabilities = json!({
            "goog:chromeOptions": { "binary": program("CHROMIUM", &["chromium", "chromium-browser", "google-chrome"]), "args": arguments, "perfLoggingPrefs": { "enablePage": false } },
            "goog:loggingPrefs": { "browser": "WARNING", "performance": "ALL" },
            "timeouts": { "script": 120_000 },
        });
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let address = format!(
            "http://127.0.0.1:{}",
            port.expect("ChromeDriver names its port")
        );
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities(serde_json::from_value(capabilities).unwrap());
        let client = runtime.block_on(builder.connect(&address)).unwrap();
        let browser = Self {
            runtime,
            client,
            _driver: driver,
        };
        browser.resize(width);
        browser.preload(include_str!("probes.js"));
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
        let metrics =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.devtools("Emulation.setDeviceMetricsOverride", metrics);
        self.devtools(
            "Emulation.setScrollbarsHidden",
            json!({ "hidden": width == PHONE }),
        );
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
        self.runtime
            .block_on(
                self.client
                    .goto(Url::from_file_path(file).unwrap().as_str()),
            )
            .unwrap();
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
        let name = format!("{key:?}");
        let text = if key == Key::Enter { "\r" } else { "" };
        let event = json!({ "type": "keyDown", "key": name, "windowsVirtualKeyCode": key as u8, "text": text });
        self.devtools("Input.dispatchKeyEvent", event);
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
