//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A shell runs the command in a folder of its own, with a home of its own.
type shell struct {
	*testing.T
	dir string
}

func (s shell) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "elicit", args...)
	cmd.Dir, cmd.Env = s.dir, environmentIn(s.dir)
	return cmd
}

func (s shell) run(args ...string) string {
	s.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("elicit %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// start leaves a command running. Unless the test waits for it, it is killed at the end.
func (s shell) start(args ...string) (cmd *exec.Cmd, stdout, stderr *bufio.Reader) {
	s.Helper()
	cmd = s.command(args...)
	out, _ := cmd.StdoutPipe()
	messages, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Wait() })
	return cmd, bufio.NewReader(out), bufio.NewReader(messages)
}

func (s shell) await(from *bufio.Reader, text string) string {
	s.Helper()
	for seen := ""; ; {
		line, err := from.ReadString('\n')
		if strings.Contains(line, text) {
			return strings.TrimSpace(line)
		}
		if seen += line; err != nil {
			s.Fatalf("no line has %q:\n%s", text, seen)
		}
	}
}

func (s shell) get(url string, status int, text string) {
	s.Helper()
	response, err := http.Get(url)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	if body, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(body), text) {
		s.Errorf("%s gave %s; want %d and %q in:\n%s", url, response.Status, status, text, body)
	}
}

func (s shell) interrupt(cmd *exec.Cmd, want exitCode) {
	s.Helper()
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		s.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != int(want) {
		s.Errorf("%v ended with %v, want exit code %d", cmd.Args, err, want)
	}
}

func TestServeTakesSessionsAndWorkers(t *testing.T) {
	t.Parallel()
	sh := shell{t, t.TempDir()}
	sh.run("examples", ".")
	serve, link, logs := sh.start("serve", "--data", "served", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log-format", "json")
	var at struct{ Broker, HTTP string }
	if err := json.Unmarshal([]byte(sh.await(logs, `"serving"`)), &at); err != nil {
		t.Fatal(err)
	}
	sh.get(sh.await(link, "/home/"), http.StatusOK, "roster")
	sh.get(at.HTTP+"/", http.StatusForbidden, "")
	sh.get(at.HTTP+"/healthz", http.StatusOK, "ok")
	sh.get(at.HTTP+"/readyz", http.StatusOK, "ok")

	// Whoever has the link can submit at once: the serve already leads.
	sh.run("learn", "constraints", "bike.yaml", "--nats", at.Broker, "--session", "bike", "--detach")
	follower, _, messages := sh.start("resume", "bike", "--nats", at.Broker, "--out", "bike.net")
	sh.await(messages, "waiting for other processes' workers")
	sh.run("worker", "--nats", at.Broker, "--session", "bike", "--target", "bike.target", "--workers", "2")
	if err := follower.Wait(); err != nil {
		t.Fatalf("resume: %v", err)
	}
	sh.run("diff", "bike.yaml", "bike.net", "bike.target")

	scorer, _, _ := sh.start("worker", "--nats", at.Broker)
	if summary := sh.run("learn", "preferences", "--example", "dinners", "--nats", at.Broker, "--workers", "0"); !strings.Contains(summary, "wine depends on main") {
		t.Errorf("learned:\n%s", summary)
	}
	sh.get(at.HTTP+"/metrics", http.StatusOK, "elicit_leader 1")
	sh.interrupt(scorer, exitOK)
	sh.interrupt(serve, exitOK)
}

func TestALiveRunCanBeWatchedAndInterrupted(t *testing.T) {
	t.Parallel()
	sh := shell{t, t.TempDir()}
	learn, _, messages := sh.start("learn", "constraints", "--example", "roster", "--session", "ward", "--web", "--metrics", "127.0.0.1:0")
	sh.get(strings.TrimPrefix(sh.await(messages, "/metrics"), "Metrics are at "), http.StatusOK, "elicit_")
	sh.get(strings.TrimPrefix(sh.await(messages, "/s/"), "Answer at "), http.StatusOK, "ward")
	if list := sh.run("sessions"); !strings.Contains(list, "unfinished") {
		t.Errorf("sessions:\n%s", list)
	}
	if log := sh.run("log", "ward"); !strings.Contains(log, `"person":true`) {
		t.Errorf("log:\n%s", log)
	}
	sh.interrupt(learn, exitStopped)
}

// The guard is tested apart from listening, so that not even a broken one could open a port.
func TestHTTPBeyondLoopbackNeedsTLS(t *testing.T) {
	sh := shell{t, t.TempDir()}
	sh.run("credentials", "keys")
	for _, c := range []struct {
		credentials            string
		loopback, plain        bool
		wantRefusal, wantHTTPS bool
	}{
		{loopback: true},
		{plain: true},
		{wantRefusal: true},
		{credentials: "worker.json", wantRefusal: true},
		{credentials: "server.json", wantHTTPS: true},
	} {
		a := app{plainHTTP: c.plain}
		if c.credentials != "" {
			a.broker.Credentials = sh.dir + "/keys/" + c.credentials
		}
		if secure, err := a.protection(c.loopback); (err != nil) != c.wantRefusal || (secure != nil) != c.wantHTTPS {
			t.Errorf("%+v: TLS is %t, and the error %v", c, secure != nil, err)
		}
	}
}
