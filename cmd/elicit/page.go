package main

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"elicit/coordinator"
	"elicit/events/journal"
	"elicit/internal/fault"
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
	page, err := web.New(c, web.Options{Secret: secret, Hosts: []string{public.Hostname()}})
	if err != nil {
		return nil, fault.Inputf("%w", err)
	}
	routes := metricsRoutes(c.Metrics())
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
	if err := os.MkdirAll(data, 0o700); err != nil {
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

// showPage serves a run's page, and prints its link once the session exists.
func (r *run) showPage(ctx context.Context, c *coordinator.Coordinator) (stop func(), err error) {
	at, err := r.app.listen("http", r.page.address)
	if err != nil {
		return nil, err
	}
	site, err := r.page.open(r.app, at, c)
	if err != nil {
		return nil, err
	}
	r.plan.Opened = func() {
		if path, err := site.SessionPath(ctx, r.plan.Name); err != nil {
			r.app.say("The page has no link: %v", err)
		} else {
			r.app.say("Answer at %s%s", site.url, path)
			r.app.say("Anyone with that link can join. Ctrl-C stops the session for now.")
		}
	}
	return func() {
		r.linger(ctx, site, c.Conn().Journal)
		site.stop()
	}, nil
}

// linger keeps the page up after its session ends, for those who are still reading it.
func (r *run) linger(ctx context.Context, site *site, log *journal.Journal) {
	ended, err := log.Stat(ctx, r.plan.Name)
	if err != nil || !site.Watched() {
		return
	}
	r.app.say("The page stays up while someone is looking at it. Ctrl-C closes it.")
	site.AwaitQuiet(ctx)
	if now, err := log.Stat(context.WithoutCancel(ctx), r.plan.Name); err == nil && now.Head != ended.Head {
		r.app.say("Answers have changed on the page since the result above. Resume session %s for the new one.", r.plan.Name)
	}
}
