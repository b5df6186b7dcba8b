//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var (
	shellBlock = regexp.MustCompile("(?ms)^```sh\n(.*?)^```$")
	localLink  = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	var paths []string
	for _, pattern := range []string{"../../*.md", "../../docs/*.md", "../../docs/*/*.md"} {
		found, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, found...)
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// environmentIn has the test's elicit on its PATH, and none of the user's settings.
func environmentIn(dir string) []string {
	environment := []string{"PATH=" + os.Getenv("PATH")}
	for name, value := range homeIn(dir) {
		environment = append(environment, name+"="+value)
	}
	return environment
}

// TestManualRuns runs each page's sh blocks in order, as one script in an empty folder.
func TestManualRuns(t *testing.T) {
	for path, text := range pages(t) {
		var script strings.Builder
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			script.WriteString(block[1])
		}
		if script.Len() == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			sh := exec.CommandContext(t.Context(), "sh", "-exc", script.String())
			sh.Dir, sh.Env = t.TempDir(), environmentIn(t.TempDir())
			if output, err := sh.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	for path, text := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(path), err)
			}
		}
	}
}

func TestEveryCommandIsDocumented(t *testing.T) {
	reference := pages(t)["../../docs/commands.md"]
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if cmd.Example == "" {
			t.Errorf("`%s --help` has no example", cmd.CommandPath())
		}
		if !strings.Contains(reference, "`"+cmd.CommandPath()) {
			t.Errorf("docs/commands.md lacks `%s`", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if !regexp.MustCompile(fmt.Sprintf("`--%s[ `]", flag.Name)).MatchString(reference) {
				t.Errorf("docs/commands.md lacks `--%s` of `%s`", flag.Name, cmd.CommandPath())
			}
		})
		for _, child := range cmd.Commands() {
			if cmd.Name() != "completion" {
				check(child)
			}
		}
	}
	check(newRootCommand(&app{}))
}
