DEMO ?=
GOLANGCI_LINT := bin/golangci-lint-v2.15.0

VERSION ?= $(shell git describe --tags --always 2>/dev/null || echo dev)
RELEASE = takt-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: run web test lint generated build dist

# Opens the default demo, or DEMO=name. With no display, it draws a few seconds offscreen.
run: build
	@if [ "$$(uname -s)" != Linux ] || [ -n "$$DISPLAY" ]; then \
		bin/takt demo $(DEMO); \
	else \
		echo "There is no display, so this draws offscreen."; \
		bin/takt demo $(DEMO) --offscreen --bot --ticks 300 --timings --screenshot out/demo.png && echo "Wrote out/demo.png"; \
	fi

# Serves Topple to a browser on this machine.
web: build
	bin/takt dev --web demos/topple/cmd/topple

build:
	@scripts/install-packages run
	go build -o bin/takt ./cmd/takt

# With CI=true, as .ci/run has it, this also compiles for other CPUs and systems, and runs browsers and matches.
test:
	@scripts/install-packages test
	go test -timeout 30m $(if $(CI),,-short) ./...

lint: build $(GOLANGCI_LINT)
	go build ./...
	go vet ./...
	$(GOLANGCI_LINT) run ./...
	bin/takt vet ./...

# Fails if a generated file is stale.
generated:
	@before=$$(git status --porcelain; git diff | cksum); go generate ./... && go mod tidy && \
	[ "$$before" = "$$(git status --porcelain; git diff | cksum)" ] || \
	{ git status --short; echo "Generated files are stale: commit what go generate ./... and go mod tidy wrote."; exit 1; }

# The release archive: the command, its static twin for servers and for takt doctor, and the manual.
dist:
	@scripts/install-packages run
	rm -rf dist/$(RELEASE)
	mkdir -p dist && echo 'module dist' > dist/go.mod # keeps the copied examples out of ./...
	go build -ldflags '-s -w' -o dist/$(RELEASE)/takt ./cmd/takt
	CGO_ENABLED=0 go build -ldflags '-s -w' -o dist/$(RELEASE)/takt-headless ./cmd/takt
	cp -R README.md LICENSE docs examples dist/$(RELEASE)/
	rm dist/$(RELEASE)/docs/*.go
	tar -C dist -czf dist/$(RELEASE).tar.gz $(RELEASE)

# Left unoptimised, its linters compile in half the time and run nearly as fast.
$(GOLANGCI_LINT):
	GOBIN=$(CURDIR)/bin go install -gcflags='github.com/...=-N -l -dwarf=false' -ldflags='-s -w' \
		github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
	mv bin/golangci-lint $@
