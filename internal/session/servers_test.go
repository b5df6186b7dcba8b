package session_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/preference/swaps"
	"elicit/internal/session"
	"elicit/internal/testkit/brokertest"
)

// runServer starts a server from a configuration file's text, in which STORE stands for its folder.
func runServer(t *testing.T, config string) *server.Server {
	t.Helper()
	opts := &server.Options{}
	if err := opts.ProcessConfigString("listen: \"127.0.0.1:-1\"\n" + strings.ReplaceAll(config, "STORE", fmt.Sprintf("store_dir: %q", t.TempDir()))); err != nil {
		t.Fatal(err)
	}
	opts.NoSigs = true
	s, err := server.NewServer(opts)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	return s
}

func freeAddress(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().String()
}

func TestATableIsLearnedOnServersAsOthersSetThemUp(t *testing.T) {
	const noMemory = "jetstream {STORE, max_memory_store: 0}\n"
	for name, start := range map[string]func(*testing.T) *server.Server{
		"no memory storage": func(t *testing.T) *server.Server { return runServer(t, noMemory) },
		"a cluster name":    func(t *testing.T) *server.Server { return runServer(t, "jetstream {STORE}\ncluster {name: alone}") },
		"small messages":    func(t *testing.T) *server.Server { return runServer(t, "jetstream {STORE}\nmax_payload: 16KB") },
		"a leaf node": func(t *testing.T) *server.Server {
			hub := freeAddress(t)
			runServer(t, fmt.Sprintf("leafnodes {listen: %q}", hub))
			return runServer(t, fmt.Sprintf("server_name: leaf\njetstream {STORE}\nleafnodes {remotes: [{url: \"nats://%s\"}]}", hub))
		},
		"a cluster with no memory storage": func(t *testing.T) (s *server.Server) {
			routes := []string{freeAddress(t), freeAddress(t), freeAddress(t)}
			for i, route := range routes {
				s = runServer(t, noMemory+fmt.Sprintf("server_name: n%d\ncluster {name: c, listen: %q, routes: [\"nats://%s\"]}",
					i, route, strings.Join(routes, `", "nats://`)))
			}
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := coordinator.New(brokertest.With(t, broker.Options{URL: start(t).ClientURL()}), coordinator.Options{})
			defer c.Close()
			// The long names make the table several times the size of a small message.
			fish, meat := strings.Repeat("f", 150), strings.Repeat("m", 150)
			table := []byte("better.main,better.table,worse.main,worse.table\n")
			for i := range 250 {
				table = fmt.Appendf(table, "%s,%s%d,%s,%[2]s%[3]d\n", fish, meat, i, meat)
			}
			data, err := swaps.ParseTable("menu.csv", table, swaps.Options{})
			if err != nil || len(data.Encode()) < 32<<10 {
				t.Fatalf("the table is unusable or too small: %v", err)
			}
			plan := session.Plan{Start: session.New(events.Preferences), Scorers: 1}
			if err := plan.Start.LearnFrom(data); err != nil {
				t.Fatal(err)
			}
			if result, err := session.Run(t.Context(), c, plan); err != nil || result.Status != events.Converged {
				t.Fatalf("got %+v, %v", result, err)
			}
		})
	}
}
