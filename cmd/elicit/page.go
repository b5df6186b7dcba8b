package main

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/pflag"

	"elicit/coordinator"
	"elicit/internal/fault"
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
	routes := metricsRoutes(c.Metrics())
	routes.HandleFunc("GET /healthz", health(func() bool { return !c.Conn().Control.IsClosed() }))
	routes.HandleFunc("GET /readyz", health(c.Conn().Control.IsConnected))
	return &site{url: base, stop: at.serve(routes, c.Logger())}, nil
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
	return site.stop, nil
}
