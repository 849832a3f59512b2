TICKFIT := $(or $(CARGO_TARGET_DIR),target)/release/tickfit
PYTHON := python3
BUILD_PACKAGES := gcc pkg-config libclang-dev libavcodec-dev libavformat-dev libavutil-dev libswscale-dev

.PHONY: all kept build test python-test notebooks dist dist-test bench accuracy

# Builds tickfit and checks every claim in recordings/. Open reports/index.html afterwards.
all: build
	$(TICKFIT) verify recordings --out reports

# Brings the results that are kept in git up to date. CI holds a rerun against them.
kept: all
	mkdir -p reports/kept
	for name in $(notdir $(wildcard recordings/*)); do cp reports/$$name/result.json reports/kept/$$name.json; done
	cp reports/slimes/summary.png reports/kept/slimes.png
	cp reports/doom-stalls/drift.png reports/kept/drift.png

build:
	@.ci/packages $(BUILD_PACKAGES)
	cargo build --release --locked

# Optimised, since the tests decode and search real video, and so that one build serves every check.
test:
	@.ci/packages $(BUILD_PACKAGES) ffmpeg chromium
	cargo test --release --locked

python-test: build
	TICKFIT="$(abspath $(TICKFIT))" PYTHONPATH=src/python $(PYTHON) -B -m unittest discover tests/python

notebooks: build
	$(MAKE) -C notebooks run TICKFIT="$(abspath $(TICKFIT))"

# Builds the downloads for Windows and Linux, and a wheel for each, into dist/.
dist:
	.ci/dist/build

dist-test: dist build
	.ci/dist/test

bench:
	@.ci/packages $(BUILD_PACKAGES) ffmpeg time python3-venv chromium
	cargo bench --locked --bench workbench
	cargo bench --locked --bench speed

accuracy:
	@.ci/packages $(BUILD_PACKAGES)
	cargo bench --locked --bench accuracy
	cargo test --locked --release --test measure -- --ignored --nocapture
