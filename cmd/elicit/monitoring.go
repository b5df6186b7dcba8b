package main

import (
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/spf13/pflag"

	"elicit/internal/fault"
	"elicit/internal/metrics"
)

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
