VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
FUZZTIME  ?= 30s

# The race detector needs cgo, and so a C compiler.
RACE := $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: build test lint integration simulation faults fuzz bench dist clean

build:
	go build -o bin/ ./cmd/elicit

test:
	go test $(RACE) ./...

# The linter's cache holds absolute paths. Shared with another checkout, it reports that one's
# files, and loses their nolint lines once they are gone.
lint:
	GOLANGCI_LINT_CACHE="$(CURDIR)/bin/lint-cache" golangci-lint run ./...

# Only the tests behind the build tag. They need minizinc, prometheus, promtool, chromium
# and docker-compose on PATH.
integration:
	@set -e; for dir in $$(grep -rl --include='*_test.go' '^//go:build.*integration' . | xargs -n1 dirname | sort -u); do \
		tests=$$(grep -l '^//go:build.*integration' $$dir/*_test.go | xargs sed -n 's/^func \(Test[A-Za-z0-9_]*\)(.*/\1/p' | paste -sd'|' -); \
		go test -count=1 -tags integration -run "^($$tests)$$" $$dir; \
	done

simulation:
	go test ./coordinator/simulation -schedules 10000

faults:
	go test -tags integration ./coordinator/faults -runs 200 -timeout 0

fuzz:
	@set -e; grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9_]*' . | sed 's/:func / /' | while read -r file fuzzer; do \
		echo "$$fuzzer"; \
		go test -run '^$$' -fuzz "^$$fuzzer$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "$$(dirname "$$file")"; \
	done

bench: build
	go run ./bench $(BENCHFLAGS)

dist:
	rm -rf dist
	@set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=elicit-$(VERSION)-$$os-$$arch; \
		echo "dist/$$name"; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch \
			go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o "dist/$$name/" ./cmd/elicit; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch sh deploy/notices.sh > "dist/$$name/NOTICES.txt"; \
		sh deploy/manual.sh "dist/$$name"; \
		if [ "$$os" = windows ]; then (cd dist && zip -qr "$$name.zip" "$$name"); \
		else tar -C dist -czf "dist/$$name.tar.gz" "$$name"; fi; \
		rm -r "dist/$$name"; \
	done

clean:
	rm -rf bin dist
