package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"elicit/config"
	"elicit/internal/fault"
)

type settings struct {
	workers    int
	maxParents int
	ignore     []string
	session    string
	origins    config.Origins
}

func apply(t *testing.T, file string, args ...string) (s settings, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.IntVar(&s.workers, "workers", 1, "")
	flags.IntVar(&s.maxParents, "max-parents", 0, "")
	flags.StringSliceVar(&s.ignore, "ignore", nil, "")
	flags.StringVar(&s.session, "session", "", "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	s.origins, err = config.Apply(flags, path, []string{"workers", "max-parents", "ignore", "listen", "session"})
	return s, err
}

func TestPrecedence(t *testing.T) {
	for _, c := range []struct {
		name, file, variable string
		args                 []string
		workers              int
		origin               config.Origin
	}{
		{"default", "listen: another command's", "", nil, 1, config.Default},
		{"file", "workers: 2", "", nil, 2, config.File},
		{"file from Windows", "\ufeffWorkers: 2\r\n", "", nil, 2, config.File},
		{"JSON", "{\n\t\"workers\": 2\n}", "", nil, 2, config.File},
		{"variable", "workers: 2", "3", nil, 3, config.Environment},
		{"flag", "workers: 2", "3", []string{"--workers=4"}, 4, config.CommandLine},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("ELICIT_WORKERS", c.variable)
			s, err := apply(t, c.file, c.args...)
			if err != nil || s.workers != c.workers || s.origins["workers"] != c.origin {
				t.Errorf("got %+v, %v; want %d workers from origin %d", s, err, c.workers, c.origin)
			}
		})
	}
}

func TestDashesAndLists(t *testing.T) {
	t.Setenv("ELICIT_MAX_PARENTS", "0")
	for _, file := range []string{"ignore: [id, free text]", "ignore: id,free text"} {
		s, err := apply(t, file)
		if err != nil || !slices.Equal(s.ignore, []string{"id", "free text"}) || !s.origins.Given("max-parents") {
			t.Errorf("%s: got %+v, %v", file, s, err)
		}
	}
}

func TestValuesAreReadAsWritten(t *testing.T) {
	for _, name := range []string{"010", "1.10", "1e3", "0x1F", "2027-02-01", "True", "12345678901234567890123"} {
		s, err := apply(t, "workers: 010\nsession: "+name+"\nignore: ["+name+"]")
		if err != nil || s.session != name || !slices.Equal(s.ignore, []string{name}) || s.workers != 10 {
			t.Errorf("%s: got %+v, %v", name, s, err)
		}
	}
	for _, empty := range []string{"", "# None yet.\n", "---\n", "session:\n"} {
		if s, err := apply(t, empty); err != nil || s.origins.Given("session") {
			t.Errorf("%q: got %+v, %v", empty, s, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for file, want := range map[string]string{
		"wokers: 2":       `config.yaml: "wokers" is not a setting`,
		"workers: many":   `config.yaml: "many" is not a valid int for workers`,
		"workers: [1, 2]": "workers takes one value",
		"workers: [":      "config.yaml: cannot read the settings",
	} {
		_, err := apply(t, file)
		if _, isInput := errors.AsType[*fault.Input](err); !isInput || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want bad input saying %s", file, err, want)
		}
	}
}

func TestBadVariableIsNamed(t *testing.T) {
	t.Setenv("ELICIT_WORKERS", "many")
	if _, err := apply(t, ""); err == nil || !strings.HasPrefix(err.Error(), "ELICIT_WORKERS: ") {
		t.Errorf("got %v", err)
	}
}
