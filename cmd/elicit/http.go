package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"elicit/internal/broker"
	"elicit/internal/fault"
	"elicit/internal/metrics"
)

// An endpoint is an open HTTP port.
type endpoint struct {
	listener net.Listener
	// url is where this machine reaches it.
	url string
}

func addPlainHTTPFlag(flags *pflag.FlagSet, app *app) {
	flags.BoolVar(&app.plainHTTP, "plain-http", false, "serve HTTP beyond this machine without TLS, since a proxy or a private network protects it")
}

// listen opens the port that a flag names. An address with no host is on the loopback.
func (a *app) listen(flag, address string) (*endpoint, error) {
	host, port, err := net.SplitHostPort(address)
	var local *net.TCPAddr
	if err == nil {
		local, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	}
	if err != nil {
		return nil, fault.Inputf("--%s: %w", flag, err).WithHint("write it as host:port, such as 127.0.0.1:8080")
	}
	secure, err := a.protection(local.IP.IsLoopback())
	if err != nil {
		return nil, fault.Inputf("--%s %s is open to other machines, which needs credentials and TLS: %v", flag, address, err).
			WithHint("make both with `elicit credentials`, or listen on 127.0.0.1; behind a proxy that adds TLS, pass --plain-http")
	}
	listener, err := net.Listen("tcp", local.String())
	if err != nil {
		return nil, fault.Inputf("--%s: %w", flag, err).WithHint("name a free port, or port 0 for any")
	}
	if host == "" || local.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	_, port, _ = net.SplitHostPort(listener.Addr().String())
	if secure != nil {
		return &endpoint{tls.NewListener(listener, secure), "https://" + net.JoinHostPort(host, port)}, nil
	}
	return &endpoint{listener, "http://" + net.JoinHostPort(host, port)}, nil
}

// protection is the TLS that an address needs: none on the loopback or where the user has waived it.
func (a *app) protection(loopback bool) (*tls.Config, error) {
	if loopback || a.plainHTTP {
		return nil, nil
	}
	return broker.ServerTLS(a.broker.Credentials)
}

// serve answers requests until stop is called.
func (e *endpoint) serve(handler http.Handler, logger *slog.Logger) (stop func()) {
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	}
	go server.Serve(e.listener) //nolint:errcheck // It retries passing errors, and returns when it is closed.
	return func() {
		// Replies that are under way get a moment to finish.
		ctx, cancel := context.WithTimeout(context.Background(), time.Second/2)
		defer cancel()
		_ = server.Shutdown(ctx)
		server.Close()
	}
}

func addMetricsFlag(flags *pflag.FlagSet, address *string) {
	flags.StringVar(address, "metrics", "", "serve Prometheus metrics at `ADDR`/metrics")
}

// serveMetrics does nothing without an address.
func (a *app) serveMetrics(counts *metrics.Set, address string) (stop func(), err error) {
	if address == "" {
		return func() {}, nil
	}
	at, err := a.listen("metrics", address)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(address, ":0") {
		a.say("Metrics are at %s/metrics", at.url)
	}
	return at.serve(metricsRoutes(counts.Handler()), slog.New(slog.DiscardHandler)), nil
}

func metricsRoutes(counts http.Handler) *http.ServeMux {
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", counts)
	return routes
}

// loggingFlags shape the structured logs of a command that runs unattended.
type loggingFlags struct {
	format, level string
}

func (f *loggingFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&f.format, "log-format", "text", "write messages as `FORMAT`: text or json")
	flags.StringVar(&f.level, "log-level", "info", "write messages from `LEVEL` up: debug, info, warn or error")
}

func (f *loggingFlags) logger(w io.Writer) (*slog.Logger, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(f.level)) != nil {
		return nil, fault.Inputf("%q is not a log level", f.level).WithHint("choose debug, info, warn or error")
	}
	options := &slog.HandlerOptions{Level: level}
	switch f.format {
	case "text":
		return slog.New(slog.NewTextHandler(w, options)), nil
	case "json":
		return slog.New(slog.NewJSONHandler(w, options)), nil
	}
	return nil, fault.Inputf("%q is not a log format", f.format).WithHint("choose text or json")
}
