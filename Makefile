# The everyday commands. CMake does the building; BUILD names its folder.
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# Debian's own Python is the one that sees the pycparser and pytest which scripts/setup installs.
PYTHON ?= /usr/bin/python3
FUZZ_SECONDS ?= 600
PORT ?= 8000
PREFIX ?= /usr/local
MAKEFLAGS += --no-print-directory

configure = cmake -S . -B $(BUILD) --log-level=WARNING -DPython3_EXECUTABLE=$(PYTHON) $(CMAKE_FLAGS)
configure_web = cmake -S web/core -B $(BUILD)/wasm --log-level=WARNING -DPAGE_FOLDER=$(abspath $(BUILD))/web \
	-DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/Wasi.cmake $(WEB_CMAKE_FLAGS)
compile = cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: all install deb mpi demo web serve test wheel test-wheel test-web bench fuzz lint format clean

all:
	@scripts/setup --check build
	$(configure)
	$(compile)

install: all
	DESTDIR="$(DESTDIR)" cmake --install $(BUILD) --prefix "$(PREFIX)"

deb: all
	@scripts/setup deb
	cpack --config $(BUILD)/CPackConfig.cmake

mpi:
	@scripts/setup build mpi
	$(configure) -DCELLWARP_MPI=ON
	$(compile)

demo:
	@scripts/setup build
	@$(MAKE) all
	$(BUILD)/cellwarp devices
	$(BUILD)/cellwarp run examples/gosper-gun.rle --size 512x512 -g 900 -o $(BUILD)/gun.rle
	$(BUILD)/cellwarp run --size 4096x4096 --edges wrap --soup 0.35 -g 1000

# The page, as static files in $(BUILD)/web.
web:
	@scripts/setup web
	$(configure_web)
	cmake --build $(BUILD)/wasm --parallel $(JOBS)

serve: web
	python3 -m http.server --bind 127.0.0.1 --directory $(BUILD)/web $(PORT)

# One test more than there are cores, as some mostly wait.
test:
	@scripts/setup build test mpi
	$(configure) -DCELLWARP_TESTS=ON
	$(compile)
	cd $(BUILD) && ctest --output-on-failure --parallel $$(($(JOBS) + 1)) $(CTEST_FLAGS)

test-threads:
	@scripts/setup build test
	cmake -S . -B $(BUILD)/threads --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG= \
		-DCELLWARP_PROGRAM=OFF -DCELLWARP_TESTS=ON -DCELLWARP_THREAD_SANITIZE=ON
	cmake --build $(BUILD)/threads --parallel $(JOBS) --target test_threads test_devices
	setarch -R $(BUILD)/threads/test_threads
	setarch -R $(BUILD)/threads/test_devices

.PHONY: test-threads

wheel:
	@scripts/setup build wheel
	scripts/wheel $(BUILD) $(CMAKE_FLAGS)

# Apart from `make test`, since it needs a package index.
test-wheel: wheel
	@scripts/setup test deb
	CELLWARP_WHEELS=$(BUILD)/dist $(PYTHON) -m pytest -q tests/install

# Installs what the page's tests need. From then on, `make test` runs them too.
test-web: all
	@scripts/setup web browser
	scripts/venv playwright marionette-driver pytest pillow
	scripts/test-web $(BUILD)

bench:
	@scripts/setup build test
	$(configure) -DCELLWARP_TESTS=ON
	$(compile)
	python3 bench/run.py --build $(BUILD) $(ARGS)

fuzz:
	@scripts/setup build fuzz
	scripts/fuzz $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

lint:
	@scripts/setup build test mpi lint web
	$(configure) -DCELLWARP_TESTS=ON
	$(configure_web)
	scripts/lint check $(BUILD)

format:
	@scripts/setup lint
	scripts/lint format

clean:
	rm -rf $(BUILD) $(BUILD)-wheel
