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
	t   *testing.T
	ctx context.Context
}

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
			if !strings.HasPrefix(e.Request.URL, own) {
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
	return tab{t, ctx}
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

// await returns the value of a script once it is not empty. It outlasts a change of page.
func (b tab) await(script string) string {
	b.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState == "complete" && String((`+script+`) || "") || ""`)); err == nil && value != "" {
			return value
		}
	}
	b.t.Fatalf("%s never held of:\n%s", script, evaluate(b, chromedp.Evaluate[string]("document.body.innerText")))
	return ""
}

func (b tab) awaitText(selector, text string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.await(fmt.Sprintf("document.querySelector(%q)?.matches(':not(:disabled)')", selector))
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b tab) join(link, name string) {
	b.t.Helper()
	b.do(chromedp.Navigate(link), chromedp.SendKeys(chromedp.CSS("#turn input"), name+"\r"))
	b.awaitText("header", name)
}

const shownQuestion = `document.querySelector("#answer:has(button:enabled) [name=question]")?.value`

// next waits for a question other than the last, or for "ended".
func (b tab) next(last string) string {
	b.t.Helper()
	return b.await(fmt.Sprintf(`document.getElementById("ending") ? "ended" : (%s ?? %q) != %[2]q && %[1]s`, shownQuestion, last))
}
