//go:build integration

package deploy

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTheNoticesCoverEveryModuleOfTheBinary(t *testing.T) {
	t.Chdir("..")
	notices := run(t, "sh", "deploy/notices.sh")
	modules := strings.Fields(run(t, "go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}{{end}}{{end}}", "./cmd/elicit"))
	if len(modules) == 0 {
		t.Fatal("no module was listed")
	}
	for _, module := range modules {
		if !strings.Contains(notices, "======== "+module+": ") {
			t.Errorf("there is no licence for %s", module)
		}
	}
}

func TestTheArchivedManualHasAllThatItLinksTo(t *testing.T) {
	archive, links := t.TempDir(), 0
	t.Chdir("..")
	run(t, "sh", "deploy/manual.sh", archive)
	must(t, filepath.WalkDir(archive, func(page string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(page) != ".md" {
			return err
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(read(t, page), -1) {
			links++
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Error(err)
			}
		}
		return nil
	}))
	if links == 0 {
		t.Error("no link was found")
	}
}
