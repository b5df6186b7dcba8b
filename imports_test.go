package elicit_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers is the table in docs/architecture.md. A package that is not named is in its parent's layer.
var layers = [][]string{
	{"model", "internal/fault", "internal/text", "internal/table", "internal/box", "internal/solve", "internal/dominance",
		"internal/export", "internal/draft", "internal/sheet", "internal/picture", "internal/families"},
	{"events", "internal/bias", "internal/evidence", "internal/swaps", "internal/audit"},
	{"internal/learning", "internal/acquire", "internal/prefer", "internal/learners"},
	{"coordinator/core", "internal/wire", "internal/oracle", "internal/metrics", "internal/acquire/acquiretest"},
	{"events/journal", "internal/broker", "coordinator", "worker", "internal/session"},
	{".", "cmd", "config", "examples", "bench", "deploy",
		"internal/terminal", "internal/summary", "internal/view", "internal/report", "internal/web"},
}

const transport = 4

// forbidden lists what some packages must do without, although their layer allows it.
var forbidden = map[string][]string{
	"worker":           {"elicit/events/journal", "elicit/coordinator", "github.com/nats-io/nats.go/jetstream", "os/exec"},
	"coordinator/core": {"os", "net", "sync", "math/rand", "elicit/internal/learners", "elicit/internal/oracle"},
	"internal/acquire": {"os", "net", "elicit/internal/prefer", "elicit/internal/families"},
	"internal/prefer":  {"os", "net", "elicit/internal/acquire", "elicit/internal/families"},
}

func within(pkg, root string) bool { return pkg == root || strings.HasPrefix(pkg, root+"/") }

func layerOf(pkg string) int {
	layer := slices.IndexFunc(layers, func(members []string) bool { return slices.Contains(members, pkg) })
	if parent := path.Dir(pkg); layer < 0 && parent != "." {
		return layerOf(parent)
	}
	return layer
}

func checkImport(t *testing.T, file, imported string) {
	pkg := path.Dir(file)
	if imported == "elicit" {
		imported = "elicit/."
	}
	ours, own := strings.CutPrefix(imported, "elicit/")
	switch layer := layerOf(pkg); {
	case layer < 0:
		t.Fatalf("%s is in no layer", pkg)
	case own && layerOf(ours) > layer:
		t.Errorf("%s imports %s, from a later layer", file, ours)
	case layer < transport && within(imported, "github.com/nats-io"):
		t.Errorf("%s imports %s, and must know nothing of transport", file, imported)
	}
	for root, banned := range forbidden {
		if within(pkg, root) && slices.ContainsFunc(banned, func(b string) bool { return within(imported, b) }) {
			t.Errorf("%s imports %s", file, imported)
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	err := filepath.WalkDir(".", func(file string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
			return err
		}
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range source.Imports {
			checkImport(t, filepath.ToSlash(file), strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
