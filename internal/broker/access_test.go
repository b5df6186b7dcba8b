package broker_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"elicit/events/journal"
	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/testkit/brokertest"
)

// issue makes credentials, and returns the path of a file among them.
func issue(t *testing.T) func(name string) string {
	t.Helper()
	dir := t.TempDir()
	_, err := broker.WriteCredentials(dir, []string{"broker.example.org"})
	must(t, err)
	return func(name string) string { return filepath.Join(dir, name) }
}

func outsideServer(t *testing.T, opts *server.Options) string {
	t.Helper()
	opts.Host, opts.Port, opts.NoSigs, opts.StoreDir = "127.0.0.1", server.RANDOM_PORT, true, t.TempDir()
	s, err := server.NewServer(opts)
	must(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	return "nats://" + s.Addr().String()
}

// guardedBrokers start each kind of broker that keeps roles apart, and return how the two roles reach it.
var guardedBrokers = map[string]func(*testing.T) (coordinator, worker broker.Options){
	"loopback": func(t *testing.T) (_, _ broker.Options) {
		url := brokertest.Listen(t).URL()
		return broker.Options{URL: url}, broker.Options{URL: url, Role: broker.Worker}
	},
	"embedded with credentials": func(t *testing.T) (_, _ broker.Options) {
		file := issue(t)
		return roles(brokertest.With(t, broker.Options{Data: t.TempDir(), Listen: "127.0.0.1:0", Credentials: file("server.json")}).URL(), file)
	},
	"outside with credentials": func(t *testing.T) (_, _ broker.Options) {
		file := issue(t)
		opts, err := server.ProcessConfigFile(file("nats-server.conf"))
		must(t, err)
		if !opts.SyncAlways {
			t.Error("the configuration does not sync each write")
		}
		return roles(outsideServer(t, opts), file)
	},
}

func roles(url string, file func(string) string) (coordinator, worker broker.Options) {
	return broker.Options{URL: url, Credentials: file("coordinator.json")},
		broker.Options{URL: url, Credentials: file("worker.json"), Role: broker.Worker}
}

func TestAWorkerCannotReachTheLog(t *testing.T) {
	for name, startBroker := range guardedBrokers {
		t.Run(name, func(t *testing.T) {
			coordinatorOptions, workerOptions := startBroker(t)
			coordinator, worker := brokertest.With(t, coordinatorOptions), brokertest.With(t, workerOptions).Work
			w := start(t, coordinator, "ward")

			denied := func(what string, err error) {
				t.Helper()
				must(t, errors.Join(err, worker.Flush()))
				if last := worker.LastError(); !errors.Is(last, nats.ErrPermissionViolation) || !strings.Contains(last.Error(), `"`+what+`"`) {
					t.Errorf("%s was not denied: the last error is %v", what, last)
				}
			}
			for _, subject := range []string{
				"elicit.log.ward", "elicit.control.retract", "$KV.elicit-leases.session.ward", "$SYS.REQ.USER.INFO",
				"$JS.API.STREAM.DELETE." + journal.Stream, "$JS.API.STREAM.PURGE." + journal.Stream, "$JS.API.STREAM.MSG.GET." + journal.Stream,
			} {
				denied(subject, worker.Publish(subject, nil))
			}
			for _, subject := range []string{">", "elicit.log.>", "_INBOX.>"} {
				_, err := worker.SubscribeSync(subject)
				denied(subject, err)
			}

			// Even a coordinator that answers any reply subject, or a server that traces to any, stays out of the log.
			tasks, err := coordinator.Work.SubscribeSync("elicit.work.ready.ward")
			must(t, errors.Join(err, coordinator.Work.Flush()))
			trace := nats.Header{server.MsgTraceDest: {"elicit.log.ward"}}
			must(t, worker.PublishMsg(&nats.Msg{Subject: "elicit.work.nobody", Reply: "elicit.log.ward", Header: trace}))
			must(t, worker.PublishRequest(tasks.Subject, "elicit.log.ward", nil))
			request, err := tasks.NextMsgWithContext(t.Context())
			must(t, err)
			must(t, errors.Join(request.Respond([]byte("task")), coordinator.Work.Publish("$JS.API.STREAM.PURGE."+journal.Stream, nil)))
			must(t, coordinator.Work.Flush())

			answer(t, w, 1) // A stray message would have moved the fence.
			wantEvents(t, coordinator, "ward", 2)
		})
	}
}

func TestOnlyItsOwnCredentialsOpenABroker(t *testing.T) {
	file, stranger := issue(t), issue(t)
	data := t.TempDir()
	url := brokertest.With(t, broker.Options{Data: data, Listen: "127.0.0.1:0", Credentials: file("server.json")}).URL()

	wantError[*broker.ConnectError](t, refusal(t, broker.Options{URL: url, Role: broker.Worker}), "needs valid credentials")
	wantError[*broker.ConnectError](t, refusal(t, broker.Options{URL: url, Credentials: stranger("coordinator.json")}), "certificate")
	wantError[*fault.Input](t, refusal(t, broker.Options{URL: url, Credentials: file("worker.json")}), "another role")
	wantError[*fault.Input](t, refusal(t, broker.Options{URL: url, Credentials: file("nats-server.pem")}), "not a file of credentials")

	// Trusting the certificate is not enough, nor is the name that the folder's own processes give.
	for _, user := range []string{"", "elicit-control", "elicit-worker"} {
		if _, err := nats.Connect(url, nats.RootCAs(file("authority.pem")), nats.UserInfo(user, "")); !errors.Is(err, nats.ErrAuthorization) {
			t.Errorf("user %q got %v", user, err)
		}
	}
	start(t, brokertest.With(t, broker.Options{Data: data}), "ward")
}

func TestCredentialsArePrivateAndNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	files, err := broker.WriteCredentials(dir, nil)
	must(t, err)
	for _, f := range files {
		if info, err := os.Stat(f.Path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", f.Path, info, err)
		}
	}
	_, err = broker.WriteCredentials(dir, nil)
	wantError[*fault.Input](t, err, "already exists")
	_, err = broker.WriteCredentials(t.TempDir(), []string{"broker.example.org:4222"})
	wantError[*fault.Input](t, err, "not a host's name")
}

// The data folder is unusable, so that not even a broken guard could open a port.
func TestListeningBeyondLoopbackNeedsCredentials(t *testing.T) {
	for _, address := range []string{":4222", "0.0.0.0:4222", "[::]:4222", "broker.example.org:4222"} {
		wantError[*fault.Input](t, refusal(t, broker.Options{Listen: address}), "needs credentials and TLS")
	}
	wantError[*fault.Input](t, refusal(t, broker.Options{Listen: "4222"}), "not an address")
	wantError[*fault.Input](t, refusal(t, broker.Options{Listen: ":4222", Credentials: issue(t)("worker.json")}), "no certificate")
}

func TestAPlainOutsideServerNeedsOnlyItsURL(t *testing.T) {
	url := outsideServer(t, &server.Options{JetStream: true})
	start(t, brokertest.With(t, broker.Options{URL: url}), "ward")
	brokertest.With(t, broker.Options{URL: url, Role: broker.Worker})
	wantError[*broker.ConnectError](t, refusal(t, broker.Options{URL: url, Credentials: issue(t)("coordinator.json")}), "does not offer TLS")
	wantError[*broker.ConnectError](t, refusal(t, broker.Options{URL: outsideServer(t, &server.Options{})}), "without JetStream")
}

func TestPasswordsStayOutOfErrors(t *testing.T) {
	t.Parallel()
	address := strings.TrimPrefix(outsideServer(t, &server.Options{JetStream: true, Username: "ann", Password: "open-sesame"}), "nats://")
	if url := brokertest.With(t, broker.Options{URL: "nats://ann:open-sesame@" + address}).URL(); url != "nats://"+address {
		t.Errorf("the URL is shown as %s", url)
	}
	unused, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, errors.Join(err, unused.Close()))
	for _, url := range []string{
		"nats://ann:s3cret@" + address,
		"s3cret@" + address,
		"nats://ann:s3cret%zz@" + address,
		"nats://ann:s3cret,more@" + address,
		"nats://ann:12#s3cret@" + address,
		"nats://ann:x@s3cret@" + address + ",nats://ann:s3cret@" + address,
		"nats://ann:s3cret@" + unused.Addr().String(),
	} {
		if err := refusal(t, broker.Options{URL: url}); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}
