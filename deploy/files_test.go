//go:build integration

package deploy

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"go.yaml.in/yaml/v3"

	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
)

func TestPromtoolAcceptsTheConfigurationAndTheAlerts(t *testing.T) {
	run(t, "promtool", "check", "config", "prometheus/prometheus.yml")
	run(t, "promtool", "test", "rules", "prometheus/alerts_test.yml")
	tests := read(t, "prometheus/alerts_test.yml")
	for _, alert := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(read(t, "prometheus/alerts.yml"), -1) {
		if !strings.Contains(tests, "alertname: "+alert[1]+"\n") {
			t.Errorf("no test makes %s fire", alert[1])
		}
	}
}

func TestComposeAcceptsItsFileAndElicitItsCommands(t *testing.T) {
	var project struct {
		Services map[string]struct {
			Image               string
			Entrypoint, Command []string
		}
	}
	must(t, yaml.Unmarshal([]byte(run(t, "docker-compose", "-f", "compose.yaml", "config")), &project))
	var commands [][]string
	for _, service := range project.Services {
		if service.Image == "elicit" && service.Entrypoint == nil {
			commands = append(commands, service.Command)
		}
	}
	checkServeAndWorker(t, commands)
}

func TestElicitAcceptsTheCommandsOfTheManifests(t *testing.T) {
	var kustomization struct{ Resources []string }
	must(t, yaml.Unmarshal([]byte(read(t, "kubernetes/kustomization.yaml")), &kustomization))
	type container struct {
		Image string
		Args  []string
	}
	var commands [][]string
	for _, name := range kustomization.Resources {
		for decoder := yaml.NewDecoder(strings.NewReader(read(t, "kubernetes/"+name))); ; {
			var object struct {
				Spec struct {
					Template struct {
						Spec struct{ Containers []container }
					}
				}
			}
			err := decoder.Decode(&object)
			if errors.Is(err, io.EOF) {
				break
			}
			must(t, err)
			for _, c := range object.Spec.Template.Spec.Containers {
				if c.Image == "elicit" {
					commands = append(commands, c.Args)
				}
			}
		}
	}
	checkServeAndWorker(t, commands)
}

// checkServeAndWorker has each command line parsed, and not run.
func checkServeAndWorker(t *testing.T, commands [][]string) {
	t.Helper()
	if len(commands) != 2 {
		t.Fatalf("found the commands %q, want serve and worker", commands)
	}
	elicit := build(t)
	for _, args := range commands {
		run(t, elicit, append(args, "--help")...)
	}
}

func TestTheImageIsGivenEverySourceFolder(t *testing.T) {
	allowed := read(t, "Dockerfile.dockerignore")
	for pkg := range strings.FieldsSeq(run(t, "go", "list", "-deps", "../cmd/elicit")) {
		if inside, ours := strings.CutPrefix(pkg, "elicit/"); ours {
			if top, _, _ := strings.Cut(inside, "/"); !strings.Contains(allowed, "!"+top+"\n") {
				t.Errorf("the build context lacks %s", top)
			}
		}
	}
}

// The servers run here on loopback, with the pods' paths and addresses replaced.
func TestTheManifestsNATSConfigurationFormsACluster(t *testing.T) {
	dir := t.TempDir()
	_, err := broker.WriteCredentials(filepath.Join(dir, "credentials"), nil)
	must(t, err)
	routes := []string{freeAddress(t), freeAddress(t), freeAddress(t)}
	var urls []string
	for i, route := range routes {
		config := filepath.Join(dir, fmt.Sprint(i, ".conf"))
		must(t, os.WriteFile(config, []byte(strings.NewReplacer(
			"/etc/nats", dir, `"/data"`, fmt.Sprintf("%q", t.TempDir()), "$POD_NAME", fmt.Sprint("nats-", i),
			"http: 8222", `listen: "127.0.0.1:-1"`, "port: 6222", fmt.Sprintf("listen: %q", route),
			"nats-0.nats:6222", routes[0], "nats-1.nats:6222", routes[1], "nats-2.nats:6222", routes[2],
		).Replace(read(t, "kubernetes/nats.conf"))), 0o600))
		opts, err := server.ProcessConfigFile(config)
		must(t, err)
		if opts.NoSigs = true; !opts.SyncAlways || opts.Cluster.TLSConfig == nil {
			t.Fatal("the servers must sync each write, and use TLS between them")
		}
		s, err := server.NewServer(opts)
		must(t, err)
		s.Start()
		t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
		urls = append(urls, s.ClientURL())
	}
	conn := brokertest.With(t, broker.Options{URL: strings.Join(urls, ","), Credentials: filepath.Join(dir, "credentials", "coordinator.json")})
	w, err := conn.Journal.Create(t.Context(), events.Started{Format: events.Format, Session: "ward"})
	must(t, err)
	w.Close()
}

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func build(t *testing.T) string {
	t.Helper()
	elicit := filepath.Join(t.TempDir(), "elicit")
	run(t, "go", "build", "-o", elicit, "../cmd/elicit")
	return elicit
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	must(t, listener.Close())
	return listener.Addr().String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
