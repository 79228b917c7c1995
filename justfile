# `./bootstrap RECIPE` installs what a recipe needs, then runs it.

set shell := ["bash", "-euo", "pipefail", "-c"]

# The last released commit
release := "4d56773"

target := env_var_or_default("CARGO_TARGET_DIR", "target")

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
# Run every test, the browsers' too, passing ARGS on to `cargo test`
test *ARGS:
    {{ quote(just_executable()) }} axe lab-into target/browser/lab.html >&2 | cargo test --workspace {{ ARGS }}
    cargo test --workspace --test browser {{ ARGS }}

# The browser tests check accessibility with axe-core.
[private]
axe:
    test -d target/browser/node_modules/axe-core || npm install --prefix target/browser --no-audit --no-fund --loglevel error axe-core@4.14.1

# Time us beside NumPy, scikit-learn, rv, BMS, lme4, nutpie and BLAS, in all jobs or only JOBS
bench *JOBS:
    python3 crates/bench/run.py {{ JOBS }}

# Check the Rust, its docs, the Python and the JavaScript
lint: lint-rust lint-python lint-javascript

[private]
lint-rust:
    cargo fmt --all --check
    rustfmt --check --edition 2024 .ci/dependents/*.rs
    cargo clippy --workspace --all-targets --test browser --features {{ tools }} -- --deny warnings
    cargo clippy --package conjugate-blr --no-default-features --features portable -- --deny warnings
    RUSTDOCFLAGS='--deny warnings' cargo doc --workspace --no-deps --features {{ tools }}

# mypy takes one file at a time, because scripts in different folders may share a name.
[private]
lint-python:
    test -x target/lint/python/bin/pip || python3 -m venv target/lint/python
    target/lint/python/bin/pip install --quiet --disable-pip-version-check --requirement .ci/lint/requirements.txt
    git ls-files -z '*.py' | xargs -0r target/lint/python/bin/ruff check --no-cache --config .ci/lint/ruff.toml
    git ls-files -z '*.py' | xargs -0rn1 target/lint/python/bin/mypy --config-file .ci/lint/mypy.ini

# ESLint's configuration is copied so that it can import the packages beside it.
[private]
lint-javascript:
    mkdir -p target/lint
    cp .ci/lint/package.json .ci/lint/eslint.config.mjs target/lint
    npm install --prefix target/lint --no-audit --no-fund --loglevel error
    target/lint/node_modules/.bin/eslint --config target/lint/eslint.config.mjs --max-warnings 0 templates crates/lab/web tests/browser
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
