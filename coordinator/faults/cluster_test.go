//go:build integration && unix

package faults

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

// A process can be killed and started again. Its output gathers in one file.
type process struct {
	t      *testing.T
	args   []string
	output string
	// links are its ways to the cluster, and monitor its HTTP address.
	links   []*link
	monitor string

	cmd    *exec.Cmd
	exited chan struct{}
}

func spawn(t *testing.T, name string, args ...string) *process {
	p := &process{t: t, args: args, output: filepath.Join(t.TempDir(), name)}
	p.start()
	t.Cleanup(func() {
		if p.kill(); t.Failed() {
			said := p.said()
			t.Logf("%s said:\n%s", name, said[max(0, len(said)-3000):])
		}
	})
	return p
}

func (p *process) start() {
	output, err := os.OpenFile(p.output, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(p.t, err)
	defer output.Close()
	cmd, exited := exec.Command(filepath.Join(programs, p.args[0]), p.args[1:]...), make(chan struct{})
	cmd.Env = []string{"HOME=" + filepath.Dir(p.output)}
	cmd.Stdout, cmd.Stderr = output, output
	must(p.t, cmd.Start())
	p.cmd, p.exited = cmd, exited
	go func() { _ = cmd.Wait(); close(exited) }()
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // It may have exited.
	<-p.exited
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) said() string {
	data, err := os.ReadFile(p.output)
	must(p.t, err)
	return string(data)
}

// page is empty unless the process answers 200.
func (p *process) page(path string) string {
	response, err := (&http.Client{Timeout: time.Second}).Get("http://" + p.monitor + path)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		return ""
	}
	return string(body)
}

func (p *process) cut() {
	for _, l := range p.links {
		l.down.Store(true)
	}
}

func (p *process) mend() {
	for _, l := range p.links {
		l.mend()
	}
}

const nodeConfig = `
server_name: node%d
listen: %s
http: %s
jetstream { store_dir: %q, sync_interval: always }
cluster { name: faults, listen: %s, advertise: %s, no_advertise: true, routes: [%s] }
`

type cluster struct {
	t         *testing.T
	nodes     []*process
	addresses []string
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{t: t, addresses: []string{freeAddress(), freeAddress(), freeAddress()}}
	routeAddresses := []string{freeAddress(), freeAddress(), freeAddress()}
	// The nodes advertise a link that is always down, and so reach each other only through their own.
	nowhere := newLink(t, "")
	nowhere.down.Store(true)
	links := make([][]*link, len(c.addresses))
	for i, address := range c.addresses {
		var routes []string
		for j, target := range routeAddresses {
			if j != i {
				l := newLink(t, target)
				links[i], links[j], routes = append(links[i], l), append(links[j], l), append(routes, fmt.Sprintf("%q", "nats://"+l.address))
			}
		}
		config, monitor := filepath.Join(t.TempDir(), "nats.conf"), freeAddress()
		must(t, os.WriteFile(config, fmt.Appendf(nil, nodeConfig,
			i, address, monitor, t.TempDir(), routeAddresses[i], nowhere.address, strings.Join(routes, ",")), 0o600))
		c.nodes = append(c.nodes, spawn(t, fmt.Sprint("node", i), "nats-server", "-c", config))
		c.nodes[i].monitor = monitor
	}
	for i, node := range c.nodes {
		node.links = links[i]
	}
	c.awaitHealth()
	return c
}

func (c *cluster) awaitHealth() {
	for _, node := range c.nodes {
		eventually(c.t, "every node is healthy", func() bool { return node.page("/healthz") != "" })
	}
}

// elicit starts a command that reaches the cluster through links of its own.
func (c *cluster) elicit(name string, args ...string) *process {
	var links []*link
	var urls []string
	for _, address := range c.addresses {
		l := newLink(c.t, address)
		links, urls = append(links, l), append(urls, "nats://"+l.address)
	}
	p := spawn(c.t, name, append(append([]string{"elicit"}, args...), "--nats", strings.Join(urls, ","))...)
	p.links = links
	return p
}
