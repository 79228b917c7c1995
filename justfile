# `./bootstrap RECIPE` installs what a recipe needs, then runs it.

set shell := ["bash", "-euo", "pipefail", "-c"]

# The last released commit
release := "4d56773"

target := env_var_or_default("CARGO_TARGET_DIR", "target")

# Where `bootstrap` puts the programs that the system lacks
export PATH := env_var("PATH") + (if os_family() == "windows" { ";" } else { ":" }) + justfile_directory() / "target/tools/bin"

# `bootstrap` installs a Python of its own if the system's is too old for the current ArviZ.
own_python := "target/tools/python/bin/python"
python := env_var_or_default("PYTHON", if path_exists(own_python) == "true" { own_python } else { "python3" })

# The folder of programs in a virtual environment, and the ending of a program's name
bin := if os_family() == "windows" { "Scripts" } else { "bin" }
exe := if os_family() == "windows" { ".exe" } else { "" }

# The workspace's programs that are behind a feature
tools := "benchmarks/measure,lab-pack/pack"

[private]
default:
    @just --list --unsorted

# `--workspace` gives each crate the features that it has in the tests, so that they share one build.
# Build the course's pages into reports/html
report:
    cargo build --workspace --bin report
    {{ quote(target / "debug/report") }} build reports --out reports/html

# Build the lab into reports/html/lab, and the course with links to it
lab: (lab-into "reports/html/lab/index.html") report

[private]
lab-into FILE:
    cargo build --package conjugate-lab --package lab-unpack --no-default-features --profile lab --target wasm32-unknown-unknown
    cargo build --workspace --features lab-pack/pack --bin pack
    {{ quote(target / "debug/pack") }} {{ quote(target / "wasm32-unknown-unknown/lab") }}/{conjugate_lab,lab_unpack}.wasm {{ quote(FILE) }}

# The lab's last crates keep only one core busy, so it is built beside the other tests.
# The pipe carries nothing: it runs both sides at once, and fails if either does.
# Run every test, the browsers' and Python's too, passing ARGS on to `cargo test`. A test's name leaves Python's out
test *ARGS:
    {{ quote(just_executable()) }} axe lab-into target/browser/lab.html >&2 | cargo test --workspace {{ ARGS }}
    cargo test --workspace --test browser {{ ARGS }}
    {{ if ARGS =~ '^[^-]' { "" } else { quote(just_executable()) + " test-python" } }}

# The tests use an installed wheel, as a user would, and compare it with the command.
# Run the Python package's tests, passing ARGS on to pytest
test-python *ARGS: (wheel "dev" "target/python/dev") (installed "target/python/tests" "crates/python/tests/requirements.txt" "target/python/dev")
    cargo build --workspace --bin report
    REPORT={{ quote(absolute_path(target / "debug/report")) }} target/python/tests/bin/python -m pytest crates/python {{ ARGS }}

# Leaves one wheel in FOLDER, built under Cargo's PROFILE.
[private]
wheel PROFILE FOLDER: (environment "target/python/build" "crates/python/requirements-build.txt")
    rm -f {{ quote(FOLDER) }}/*.whl
    target/python/build/{{ bin }}/maturin build --manifest-path crates/python/Cargo.toml --profile {{ PROFILE }} --out {{ quote(FOLDER) }}

[private]
environment FOLDER REQUIREMENTS:
    test -e {{ FOLDER / bin }}/pip{{ exe }} || {{ quote(python) }} -m venv {{ FOLDER }}
    {{ FOLDER / bin }}/python -m pip install --quiet --disable-pip-version-check --requirement {{ REQUIREMENTS }}

# pip would keep an earlier build of the same version.
[private]
installed FOLDER REQUIREMENTS WHEELS: (environment FOLDER REQUIREMENTS)
    {{ FOLDER / bin }}/python -m pip uninstall --quiet --quiet --yes pyconjugate
    {{ FOLDER / bin }}/python -m pip install --quiet --disable-pip-version-check {{ WHEELS }}/*.whl

# Build this system's wheel and portable command, and the lab, into dist, and try the first two
release PROFILE="release": (wheel PROFILE "dist") (lab-into "dist/lab.html") (installed "target/python/build" "crates/python/requirements-build.txt" "dist")
    target/python/build/{{ bin }}/python -c 'import pyconjugate as cj; assert cj.fit("regression", "docs/examples/harvest.csv", formula="yield ~ water").answer'
    cargo install --locked --path . --no-default-features --features portable --profile {{ PROFILE }} --root target/portable --force
    cp target/portable/bin/report{{ exe }} LICENSE-* dist
    dist/report fit regression docs/examples/harvest.csv --formula 'yield ~ water' >/dev/null

# The browser tests check accessibility with axe-core.
[private]
axe:
    test -d target/browser/node_modules/axe-core || npm install --prefix target/browser --no-audit --no-fund --loglevel error axe-core@4.14.1

# Time us beside NumPy, scikit-learn, rv, BMS, lme4, nutpie, statsmodels and BLAS, in all jobs or only JOBS
bench *JOBS:
    {{ if JOBS == "python" { "" } else { "python3 crates/bench/run.py " + replace_regex(JOBS, '(^| )python( |$)', " ") } }}
    {{ if JOBS =~ '^$|(^| )python( |$)' { quote(just_executable()) + " bench-python" } else { "" } }}

# It only drives the browser, so it shares the tests' build.
# Time a redraw of each lesson's model in the lab, in Chromium
bench-lab: (lab-into "target/browser/lab.html")
    cargo test --workspace --bench redraw

[private]
bench-python: (wheel "release" "target/python/release") (installed "target/bench/frames" "crates/bench/frames.txt" "target/python/release")
    env -u OPENBLAS_CORETYPE target/bench/frames/bin/python crates/bench/frame_peer.py

# Check the Rust, its docs, the Python, the JavaScript and the workflow
lint: lint-rust lint-python lint-javascript
    actionlint

[private]
lint-rust:
    cargo fmt --all --check
    rustfmt --check --edition 2024 .ci/dependents/*.rs
    cargo clippy --workspace --all-targets --test browser --features {{ tools }} -- --deny warnings
    cargo clippy --package conjugate-blr --no-default-features --features portable -- --deny warnings
    cargo clippy --package pyconjugate --features extension -- --deny warnings
    RUSTDOCFLAGS='--deny warnings' cargo doc --workspace --no-deps --features {{ tools }}

# mypy takes the package whole, and then one file at a time, because scripts in different folders may share a name.
[private]
lint-python:
    test -x target/lint/python/bin/pip || python3 -m venv target/lint/python
    target/lint/python/bin/pip install --quiet --disable-pip-version-check --requirement .ci/lint/requirements.txt
    git ls-files -z '*.py' '*.pyi' '*.ipynb' | xargs -0r target/lint/python/bin/ruff check --no-cache --config .ci/lint/ruff.toml
    target/lint/python/bin/mypy --config-file .ci/lint/mypy.ini --strict crates/python/python/pyconjugate crates/python/tests
    git ls-files -z '*.py' ':!crates/python' | xargs -0rn1 target/lint/python/bin/mypy --config-file .ci/lint/mypy.ini

# ESLint's configuration is copied so that it can import the packages beside it.
[private]
lint-javascript:
    mkdir -p target/lint
    cp .ci/lint/package.json .ci/lint/eslint.config.mjs target/lint
    npm install --prefix target/lint --no-audit --no-fund --loglevel error
    target/lint/node_modules/.bin/eslint --config target/lint/eslint.config.mjs --max-warnings 0 templates crates/lab/web tests/browser benches
    target/lint/node_modules/.bin/tsc --project .ci/lint

# Build the packages, then install and use them, and the last commit, from outside the checkout
package:
    .ci/package

# Without one build folder, each library would compile its dependencies anew for each of the two revisions.
# Check that the released libraries' public API keeps every promise it made at the Git revision REV
semver REV=release:
    CARGO_BUILD_BUILD_DIR={{ quote(absolute_path(target / "semver-build")) }} cargo semver-checks -p conjugate-blr -p conjugate-distributions -p conjugate-grid -p conjugate-pooling --default-features --release-type patch --baseline-rev {{ quote(REV) }}

# Check that no frozen sample has been changed or removed since the Git revision REV
frozen REV=release:
    git diff --exit-code --stat --no-renames --diff-filter=a {{ quote(REV) }} -- '*tests/frozen/*'
