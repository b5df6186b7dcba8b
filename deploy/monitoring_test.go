//go:build integration

package deploy

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// The problem is large enough, and its oracle slow enough, to stay live throughout the test.
const (
	problem = `{name: ward, variables: [{name: x, shape: [60], domain: 1..60}], language: ["a != b"]}`

	allDifferent = `while read -r question; do
  sleep 0.1
  id=$(echo "$question" | grep -o '"q[0-9]*"')
  [ -z "$(echo "$question" | grep -o ':[0-9][0-9]*' | sort | uniq -d)" ] && answer=yes || answer=no
  echo "{\"id\":$id,\"answer\":\"$answer\"}"
done`

	scrapeConfig = `{global: {scrape_interval: 500ms}, scrape_configs: [{job_name: elicit, static_configs: [{targets: [%q, %q]}]}]}`
)

func TestEveryQueryReturnsDataFromALiveRun(t *testing.T) {
	queries := append(dashboardQueries(t), metricName.FindAllString(read(t, "prometheus/alerts.yml"), -1)...)
	hasData := startMonitoredRun(t).hasData
	queries = append(queries, `elicit_constraints_learned{session="ward"} > 0`, `elicit_worker_tasks_total > 0`)
	for deadline := time.Now().Add(time.Minute); len(queries) > 0; time.Sleep(500 * time.Millisecond) {
		if queries = slices.DeleteFunc(queries, hasData); time.Now().After(deadline) {
			t.Fatalf("no data for:\n%s", strings.Join(queries, "\n"))
		}
	}
	if hasData("elicit_no_such_metric") {
		t.Error("a misspelt query counts as having data")
	}
}

// A monitor is the address of a Prometheus.
type monitor string

func (m monitor) hasData(query string) bool {
	type sample struct{ Value [2]any } // A time, and a number as text.
	var reply struct{ Data struct{ Result []sample } }
	return json.Unmarshal(get(string(m), "/api/v1/query?query="+url.QueryEscape(query)), &reply) == nil &&
		slices.ContainsFunc(reply.Data.Result, func(s sample) bool { return s.Value[1] != "NaN" })
}

// get returns nothing while the server is still starting.
func get(address, path string) []byte {
	response, err := http.Get("http://" + address + path)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return body
}

var metricName = regexp.MustCompile(`elicit_\w+`)

// dashboardQueries returns the committed dashboard's queries as Grafana would send them,
// and the metric behind its list of sessions.
func dashboardQueries(t *testing.T) (queries []string) {
	t.Helper()
	var board struct {
		Panels []struct {
			Type, Title string
			Targets     []struct{ Expr string }
		}
		Templating json.RawMessage
	}
	must(t, json.Unmarshal([]byte(read(t, "grafana/dashboards/elicit.json")), &board))
	variables := strings.NewReplacer("$session", ".*", "$__rate_interval", "10s")
	for _, panel := range board.Panels {
		if panel.Type != "row" && len(panel.Targets) == 0 {
			t.Errorf("the panel %q has no query", panel.Title)
		}
		for _, target := range panel.Targets {
			queries = append(queries, variables.Replace(target.Expr))
		}
	}
	if len(queries) == 0 {
		t.Fatal("the dashboard has no query")
	}
	return append(queries, metricName.FindAllString(string(board.Templating), -1)...)
}

// startMonitoredRun starts a coordinator, a session, a worker and Prometheus.
func startMonitoredRun(t *testing.T) monitor {
	t.Helper()
	elicit, dir := build(t), t.TempDir()
	broker, coordinator, worker, prometheus := freeAddress(t), freeAddress(t), freeAddress(t), freeAddress(t)
	for name, content := range map[string]string{
		"ward.yaml": problem, "oracle.sh": allDifferent, "prometheus.yml": fmt.Sprintf(scrapeConfig, coordinator, worker),
	} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	start := func(program string, args ...string) {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir, cmd.Env, cmd.Stderr = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, t.Output()
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
		cmd.WaitDelay = 10 * time.Second
		must(t, cmd.Start())
		t.Cleanup(func() { _ = cmd.Wait() })
	}
	start("prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=series", "--web.listen-address="+prometheus, "--log.level=warn")
	start(elicit, "serve", "--listen", broker, "--http", "127.0.0.1:0", "--metrics", coordinator)
	start(elicit, "worker", "--nats", broker, "--session", "ward", "--oracle-cmd", "sh oracle.sh", "--metrics", worker)
	awaitLeader(t, coordinator)
	start(elicit, "learn", "constraints", "ward.yaml", "--nats", broker, "--session", "ward", "--workers", "0")
	return monitor(prometheus)
}

// awaitLeader waits until serve leads: before that, learn would coordinate its session itself.
func awaitLeader(t *testing.T, address string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if strings.Contains(string(get(address, "/metrics")), "\nelicit_leader 1\n") {
			return
		}
	}
	t.Fatal("serve does not lead")
}
