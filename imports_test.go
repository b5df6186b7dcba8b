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

// layers are those of docs/architecture.md, from the model up. A package that is not named is in its parent's layer.
var layers = [][]string{
	{"model", "internal/fault", "internal/private", "internal/text", "internal/lists", "internal/axes", "internal/table",
		"internal/constraint/box", "internal/constraint/measures", "internal/constraint/solve", "internal/constraint/coverage",
		"internal/constraint/export", "internal/constraint/lift", "internal/preference/dominance", "internal/ui/words",
		"internal/testkit/families"},
	{"events", "internal/constraint/bias", "internal/constraint/versionspace", "internal/preference/swaps",
		"internal/preference/labernia", "internal/preference/utility", "internal/audit"},
	{"internal/constraint", "internal/preference", "internal/session/learning", "internal/session/learners"},
	{"coordinator/core", "internal/wire", "internal/oracle", "internal/metrics", "internal/testkit/acquiretest"},
	{"events/journal", "internal/broker", "coordinator", "worker", "internal/session", "internal/testkit/brokertest"},
	{".", "cmd", "config", "examples", "bench", "deploy", "internal/ui"},
}

const transport = 4

// forbidden lists what some packages must do without, although their layer allows it.
var forbidden = map[string][]string{
	"internal/audit/verify": {"elicit/internal/constraint/versionspace"},
	"worker":                {"elicit/events/journal", "elicit/coordinator", "github.com/nats-io/nats.go/jetstream", "os/exec"},
	"coordinator/core":      {"os", "net", "sync", "math/rand", "elicit/internal/session/learners", "elicit/internal/oracle"},
	"internal/constraint":   {"net", "elicit/internal/preference", "elicit/internal/testkit"},
	"internal/preference":   {"os", "net", "elicit/internal/constraint/acquire", "elicit/internal/testkit"},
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
