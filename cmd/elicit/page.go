package main

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"elicit/coordinator"
	"elicit/events"
	"elicit/events/journal"
	"elicit/internal/fault"
	"elicit/internal/private"
	"elicit/internal/session"
	"elicit/internal/ui/web"
)

// pageFlags say where the web page is served.
type pageFlags struct {
	address string
	url     string
	secret  string
}

func (f *pageFlags) add(flags *pflag.FlagSet, address string) {
	flags.StringVar(&f.address, "http", address, "serve the page and the metrics on `ADDR`")
	flags.StringVar(&f.url, "url", "", "the `URL` by which people reach the page, if not that of --http")
	flags.StringVar(&f.secret, "page-secret", "", "sign the page's links with `FILE`, made if absent (default page.secret in the data folder)")
}

// A site is the page, with the metrics and health checks beside it.
type site struct {
	*web.Server
	url  string
	stop func()
}

// open serves the site on an endpoint.
func (f *pageFlags) open(app *app, at *endpoint, c *coordinator.Coordinator) (*site, error) {
	base := strings.TrimSuffix(cmp.Or(f.url, at.url), "/")
	public, err := url.Parse(base)
	if err != nil || public.Host == "" || public.Path != "" {
		return nil, fault.Inputf("--url %s is not the address of a site", base).WithHint("write it as https://host or https://host:port")
	}
	secret, err := f.loadSecret(app.broker.Data)
	if err != nil {
		return nil, fault.Inputf("cannot keep the page's secret: %w", err).WithHint("name a file with --page-secret")
	}
	page, err := web.New(c, web.Options{Secret: secret, Hosts: []string{public.Hostname()}, URL: strings.TrimSuffix(f.url, "/")})
	if err != nil {
		return nil, fault.Inputf("%w", err)
	}
	routes := metricsRoutes(c.Metrics().PublicHandler())
	routes.Handle("/", page)
	routes.HandleFunc("GET /healthz", health(func() bool { return !c.Conn().Control.IsClosed() }))
	routes.HandleFunc("GET /readyz", health(c.Conn().Control.IsConnected))
	stop := at.serve(routes, c.Logger())
	return &site{Server: page, url: base, stop: func() {
		page.Close()
		stop()
	}}, nil
}

func (f *pageFlags) loadSecret(data string) ([]byte, error) {
	if f.secret != "" {
		return web.LoadSecret(f.secret)
	}
	if err := private.MkdirAll(data); err != nil {
		return nil, err
	}
	return web.LoadSecret(filepath.Join(data, "page.secret"))
}

func health(well func() bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if !well() {
			http.Error(w, "the broker is out of reach", http.StatusServiceUnavailable)
			return
		}
		_, _ = w.Write([]byte("ok\n"))
	}
}

// onPage has a run's session answered on the page. A correction there reopens a session that had ended,
// so the result is handed over at every ending, and the last one gives the exit code.
func (r *run) onPage(cmd *cobra.Command, c *coordinator.Coordinator) error {
	at, err := r.app.listen("http", r.page.address)
	if err != nil {
		return err
	}
	site, err := r.page.open(r.app, at, c)
	if err != nil {
		return err
	}
	defer site.stop()
	interrupt, closePage := context.WithCancel(cmd.Context())
	defer closePage()
	r.plan.Opened = func() {
		if path, err := site.SessionPath(interrupt, r.plan.Name); err != nil {
			r.app.say("The page has no link: %v", err)
		} else {
			r.app.say("Answer at %s%s", site.url, path)
			r.app.say("Anyone with that link can join. Ctrl-C stops the session for now.")
		}
	}
	result, outcome := r.finish(interrupt, cmd, c)
	for result != nil {
		if corrected, err := r.awaitCorrection(interrupt, closePage, site, c.Conn().Journal, result.Head); !corrected {
			return cmp.Or(err, outcome)
		}
		r.app.say("An answer has changed on the page, so the result above no longer stands.")
		r.output.superseded = r.output.superseded || result.Status == events.Converged
		r.log = logFile{destination: r.log.destination, held: result.Events}

		// Even an interrupted run opens the session again, to say how it stands.
		ctx, stop := context.WithCancel(context.WithoutCancel(interrupt))
		r.plan = session.Plan{Name: r.plan.Name, Opened: func() { context.AfterFunc(interrupt, stop) }}
		result, outcome = r.finish(ctx, cmd, c)
		stop()
	}
	return outcome
}

// awaitCorrection keeps the page up for those who are reading it, and reports whether the log has grown meanwhile.
func (r *run) awaitCorrection(ctx context.Context, closePage func(), site *site, log *journal.Journal, head events.Hash) (bool, error) {
	const pause = 100 * time.Millisecond
	if ctx.Err() == nil && !site.Deserted() {
		r.app.say("The page stays up until its last tab is closed. Ctrl-C closes it now.")
	}
	for ; ; time.Sleep(pause) {
		closing := ctx.Err() != nil || site.Deserted()
		if closing {
			closePage()
			site.Close() // No correction can follow the last look at the log.
		}
		now, err := log.Stat(context.WithoutCancel(ctx), r.plan.Name)
		if corrected := err == nil && now.Head != head; corrected || closing || err != nil {
			return corrected, err
		}
	}
}
