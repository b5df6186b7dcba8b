package broker

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"elicit/events/journal"
	"elicit/internal/fault"
)

const maxPayload = 8 << 20

// A listener is the embedded broker's TCP port.
type listener struct {
	host        string
	port        int
	credentials *credentials // Nil only on loopback.
	tls         *tls.Config
}

// parseListener returns nil for no address.
func parseListener(address string, creds *credentials) (*listener, error) {
	if address == "" {
		return nil, nil
	}
	host, digits, err := net.SplitHostPort(address)
	port, portErr := strconv.ParseUint(digits, 10, 16)
	if err != nil || portErr != nil {
		return nil, fault.Inputf("%q is not an address to listen on", Redact(address)).
			WithHint("write it as host:port, such as 127.0.0.1:4222")
	}
	if host == "localhost" {
		host = "127.0.0.1"
	}
	l := &listener{host: host, port: int(port), credentials: creds}
	// Any other name counts as open to the network.
	if ip, _ := netip.ParseAddr(host); creds != nil || !ip.IsLoopback() {
		l.tls, err = creds.serverTLS()
	}
	return l, err
}

// checkFree tries the port, since nats-server reports a taken one only as a line of its log.
func (l *listener) checkFree() error {
	trial, err := net.Listen("tcp", net.JoinHostPort(l.host, strconv.Itoa(l.port)))
	if err != nil {
		return fault.Inputf("the broker cannot %w", err).WithHint("give --listen a free port, or use the broker that is there with --nats")
	}
	return trial.Close()
}

func serverOptions(store string, port *listener) (*server.Options, error) {
	config := accounts(inProcess)
	switch {
	case port == nil:
	case port.credentials == nil:
		// Everybody on this machine is trusted, but a client that names no user gets only a worker's rights.
		config = accounts(byName) + fmt.Sprintf("no_auth_user: %q\n", asWorker)
	default:
		config = accounts(inProcess, port.credentials.Server.login)
	}
	opts := &server.Options{}
	if err := opts.ProcessConfigString(config); err != nil {
		return nil, err
	}
	opts.NoSigs, opts.MaxPayload = true, maxPayload
	opts.JetStream, opts.StoreDir, opts.SyncAlways = true, store, true
	// The default is a share of the space free at start, which would shut a large store out of a filling disk.
	opts.JetStreamMaxStore = math.MaxInt64 / 2

	if opts.DontListen = port == nil; opts.DontListen {
		return opts, nil
	}
	opts.Host, opts.Port, opts.TLSConfig = port.host, port.port, port.tls
	if port.port == 0 {
		opts.Port = server.RANDOM_PORT
	}
	return opts, nil
}

func startServer(store string, port *listener, logger *slog.Logger) (*server.Server, error) {
	opts, err := serverOptions(store, port)
	if err != nil {
		return nil, err
	}
	s, err := server.NewServer(opts)
	if err != nil {
		return nil, err
	}
	log := &serverLog{logger: logger, writeFailed: func(cause string) {
		// The connection ends with the server, which cannot write again until it is restarted.
		nc, err := nats.Connect("", nats.InProcessServer(s), nats.UserInfo(string(asControl), ""), nats.NoReconnect())
		if err == nil {
			_ = journal.Refuse(nc, cause) // Else writers wait until their patience ends.
		}
	}}
	s.SetLogger(log, false, false)
	s.Start() // It returns once the server is ready, or has logged why not.
	if cause := log.fatal.Load(); cause != nil {
		stopServer(s)
		return nil, errors.New("start the broker: " + *cause)
	}
	return s, nil
}

func stopServer(s *server.Server) {
	s.Shutdown()
	s.WaitForShutdown()
}

// serverLog passes on what an operator should see of the server's log, and notes its failures.
type serverLog struct {
	logger *slog.Logger
	fatal  atomic.Pointer[string]
	// writeFailed is told of a write that the disk refused. The server reports that nowhere else.
	writeFailed func(cause string)
}

func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
}

func (l *serverLog) Errorf(format string, args ...any) {
	if strings.HasPrefix(format, "JetStream stream") && strings.Contains(format, "critical write error") {
		go l.writeFailed(fmt.Sprint(args[len(args)-1])) // The server holds locks while it logs.
	}
	l.Warnf(format, args...)
}

func (l *serverLog) Warnf(format string, args ...any) {
	if strings.HasPrefix(format, "Plaintext passwords") {
		return // The server says so of users that have none.
	}
	l.logger.Warn("the broker reports trouble", "message", fmt.Sprintf(format, args...))
}

func (*serverLog) Noticef(string, ...any) {}
func (*serverLog) Debugf(string, ...any)  {}
func (*serverLog) Tracef(string, ...any)  {}
