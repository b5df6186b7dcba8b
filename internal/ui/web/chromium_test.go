//go:build integration

package web_test

import (
	"bufio"
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const patience = time.Minute

func build(t *testing.T) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "elicit")
	if output, err := exec.Command("go", "build", "-o", binary, "elicit/cmd/elicit").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// A server is `elicit serve` as a process, on the loopback.
type server struct {
	t            *testing.T
	binary, data string
	address      string
	process      *exec.Cmd
	home         string
}

func newServer(t *testing.T) *server {
	t.Helper()
	s := &server{t: t, binary: build(t), data: t.TempDir(), address: "127.0.0.1:0"}
	s.start()
	t.Cleanup(s.kill)
	return s
}

// start serves on the same port each time.
func (s *server) start() {
	s.t.Helper()
	s.process = exec.Command(s.binary, "serve", "--data", s.data, "--listen", "127.0.0.1:0", "--http", s.address)
	s.process.Stderr = s.t.Output()
	stdout := must(s.process.StdoutPipe())(s.t)
	must(0, s.process.Start())(s.t)
	s.home = strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n'))(s.t))
	s.address = must(url.Parse(s.home))(s.t).Host
}

func (s *server) kill() {
	_ = s.process.Process.Kill() // It may be dead already.
	_ = s.process.Wait()
}

// A tab is one person's Chromium.
type tab struct {
	user
	ctx context.Context
}

func tabOf(t *testing.T, ctx context.Context) tab { return tab{user{t, chromium{t, ctx}}, ctx} }

// newTab starts a browser that can reach only the loopback. The test fails if the page
// asks for anything elsewhere, breaks its own content policy, or throws.
func newTab(t *testing.T, site string) tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(allocator)
	var mu sync.Mutex
	var faults []string
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	own := "http://" + must(url.Parse(site))(t).Host + "/"
	must(0, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, own) && !strings.HasPrefix(e.Request.URL, "data:") { // The browser's own icons.
				faults = append(faults, "the page asked for "+e.Request.URL)
			}
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				faults = append(faults, e.Entry.Text)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, fmt.Sprintf("the page threw %+v", e.ExceptionDetails.Exception))
		}
	}))(t)
	return tabOf(t, ctx)
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	evaluate(b, chromedp.Steps(steps...))
}

func evaluate[T any](b tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	return must(chromedp.Run(ctx, action))(b.t)
}

func (b tab) saveTo(folder string) {
	must(chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}))(b.t)
}

// chromium implements driver.
type chromium struct {
	t   *testing.T
	ctx context.Context
}

func (c chromium) do(steps ...chromedp.Action[chromedp.Void]) { tabOf(c.t, c.ctx).do(steps...) }

func (c chromium) open(link string) { c.do(chromedp.Navigate(link)) }

// point looks for its element again if the page's stream replaces it between the look and the click.
func (c chromium) point(selector string) {
	ctx, cancel := context.WithTimeout(c.ctx, patience)
	defer cancel()
	for {
		_, err := chromedp.Run(ctx, chromedp.Click(chromedp.CSS(selector)))
		if err == nil {
			return
		}
		if ctx.Err() != nil {
			c.t.Fatalf("clicking %s: %v", selector, err)
		}
	}
}

func (c chromium) script(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression))
}

func (c chromium) typeInto(selector, text string) {
	c.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

func (c chromium) choose(selector, path string) {
	c.do(chromedp.SetUploadFiles(chromedp.CSS(selector), []string{path}))
}

// look also saves pictures, if asked to.
func (c chromium) look(name string) {
	b := tabOf(c.t, c.ctx)
	b.t.Helper()
	for _, screen := range []struct {
		name, scheme  string
		width, height int64
		options       []chromedp.EmulateViewportOption
	}{
		{"narrow", "dark", 320, 740, []chromedp.EmulateViewportOption{chromedp.EmulateMobile, chromedp.EmulateTouch}},
		{"wide", "light", 1200, 760, nil},
	} {
		must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		}))(b.t)
		b.do(chromedp.EmulateViewport(screen.width, screen.height, screen.options...))
		if width := evaluate(b, chromedp.Evaluate[int64]("document.documentElement.scrollWidth")); width > screen.width {
			b.t.Errorf("the %s page is %d pixels wide on a screen of %d", name, width, screen.width)
		}
		if must(c.script(`String([...document.querySelectorAll("#turn .grids .scroll")].some((box) => box.scrollWidth > box.clientWidth))`))(b.t) != "false" {
			b.t.Errorf("the %s page cuts off a part of its question", name)
		}
		if *screenshots != "" {
			time.Sleep(300 * time.Millisecond) // The picture follows the question.
			must(0, os.WriteFile(filepath.Join(*screenshots, name+"-"+screen.name+".png"), evaluate(b, chromedp.FullScreenshot(100)), 0o600))(b.t)
		}
	}
}
