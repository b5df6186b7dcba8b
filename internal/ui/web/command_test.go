//go:build integration

package web_test

import (
	"bufio"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"elicit/coordinator"
	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
)

// A command is `elicit … --web` on the session "ward", as a process.
type command struct {
	*exec.Cmd
	t        *testing.T
	messages *bufio.Reader
	link     string
}

func newCommand(t *testing.T, binary, folder string, args ...string) *command {
	t.Helper()
	c := &command{t: t, Cmd: exec.CommandContext(t.Context(), binary, append(args, "--web", "--data", "data", "--out", "ward.txt")...)}
	c.Dir, c.messages = folder, bufio.NewReader(must(c.StderrPipe())(t))
	must(0, c.Start())(t)
	c.link = regexp.MustCompile(`http://\S+`).FindString(c.hear("Answer at"))
	return c
}

func (c *command) hear(text string) string {
	c.t.Helper()
	for {
		if line := must(c.messages.ReadString('\n'))(c.t); strings.Contains(line, text) {
			return line
		}
	}
}

// exit waits for the end, and returns what was still to be heard.
func (c *command) exit(want int) string {
	c.t.Helper()
	rest := string(must(io.ReadAll(c.messages))(c.t))
	if _ = c.Wait(); c.ProcessState.ExitCode() != want {
		c.t.Fatalf("%v, want %d:\n%s", c.ProcessState, want, rest)
	}
	return rest
}

func TestACorrectionOnThePageReachesTheResult(t *testing.T) {
	_, truth := target(t)
	binary, folder := build(t), t.TempDir()
	must(0, os.WriteFile(filepath.Join(folder, "ward.yaml"), []byte(problemFile), 0o600))(t)
	written := func() string { return string(must(os.ReadFile(filepath.Join(folder, "ward.txt")))(t)) }

	learn := newCommand(t, binary, folder, "learn", "constraints", "ward.yaml", "--session", "ward")
	b := newTab(t, learn.link)
	b.do(chromedp.Navigate(learn.link))
	ada := newVisitor(t, learn.link).join("Ada")
	if metrics := newVisitor(t, "http://"+must(url.Parse(learn.link))(t).Host).get("/metrics"); strings.Contains(metrics.expect(t, http.StatusOK, "session=").body, "ward") {
		t.Error("the page's metrics name the session")
	}
	ada.finish(truth, "")
	learn.hear("The page stays up")
	converged := written()
	checkNetwork(t, converged)

	// Reading the answers keeps the page up, and a retraction withdraws the result.
	b.click("#recent a")
	time.Sleep(5 * time.Second)
	ada.post("retract", "question", "q1").expect(t, http.StatusSeeOther, "")
	learn.hear("no longer stands")
	b.click("header a[href='./']")
	b.awaitText("#turn", "Who is answering?")
	b.await(`performance.now() > 2000`) // Its stream is open.
	must(0, learn.Process.Signal(os.Interrupt))(t)
	if rest := learn.exit(4); strings.Contains(rest, "stays up") || written() == converged {
		t.Errorf("the old result stands:\n%s", rest)
	}
	b.awaitText("#notice", "Elicit has been closed")

	// A converged session's link lives until it has been opened, and its page closed.
	resume := newCommand(t, binary, folder, "resume", "ward")
	newVisitor(t, resume.link).join("Ada").finish(truth, "")
	resume.exit(0)
	checkNetwork(t, written())
	resume = newCommand(t, binary, folder, "resume", "ward")
	b = newTab(t, resume.link)
	time.Sleep(time.Second)
	b.open(resume.link)
	b.awaitText("#turn", "finished")
	b.open(strings.Split(resume.link, "/s/")[0] + "/metrics")
	b.await(`!document.body.innerText.includes("ward")`)
	resume.exit(0)
	checkNetwork(t, written())
}

func TestOnePressIsOneAnswer(t *testing.T) {
	log := newSite(t).startProblem(t, "ward")
	b := newTab(t, log.link)
	b.join(log.link, "Ada")
	id := b.next("")
	for _, press := range []string{
		`document.querySelector("#answer .yes")?.click()`,
		`document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "n", bubbles: true}))`,
	} {
		// The second press comes the moment that the next question does.
		b.await(`new MutationObserver((_, watch) => { watch.disconnect(); ` + press + ` }).observe(turn, {childList: true}), ` + press + `, true`)
		if id = b.next(id); log.entry(id).Verdict() != "" {
			t.Fatalf("%s was answered unseen", id)
		}
	}
	log.get("answers").expect(t, http.StatusOK, "2 answers")
}

func TestATabKeepsItsNameFollowsOthersAndClearsItsBanner(t *testing.T) {
	log := newSite(t).startProblem(t, "ward")
	b := newTab(t, log.link)
	b.join(log.link, "Ada")
	id := b.next("")
	b.await(`real = fetch, fetch = () => (fetch = real, Promise.reject()), true`)
	b.press("verdict", "skip")
	b.next(id)
	b.await(`notice.textContent == ""`)

	b.click("#share")
	b.awaitText("#notice", "https://elicit.test/s/")

	b.await(`Object.defineProperty(document, "hidden", {value: true, configurable: true}), document.dispatchEvent(new Event("visibilitychange"))`)
	time.Sleep(200 * time.Millisecond) // Its stream closes.
	newVisitor(t, log.link).post("join", "name", "Ada").expect(t, http.StatusConflict, "Someone is answering as Ada")
	b.await(`delete document.hidden`)

	ctx, closeTab := chromedp.NewContext(b.ctx)
	defer closeTab()
	must(chromedp.Run(ctx, chromedp.Navigate(log.link)))(t)
	second := tabOf(t, ctx)
	second.click("#who button")
	second.awaitText("#turn", "Who is answering?")
	second.join(log.link, "Bo")
	closeTab()
	b.awaitText("#who", "Bo")
}

func TestTwoServersBehindOneAddressAndARetractionWithNoName(t *testing.T) {
	shared := broker.Options{Data: t.TempDir()}
	servers := map[string]*site{}
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		servers[method] = newSiteOn(t, brokertest.With(t, shared), coordinator.Options{})
	}
	servers[http.MethodHead] = servers[http.MethodGet]
	balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { servers[r.Method].ServeHTTP(w, r) }))
	t.Cleanup(balancer.Close)
	log := servers[http.MethodGet].startProblem(t, "ward")
	link := strings.Replace(log.link, servers[http.MethodGet].url, balancer.URL, 1)
	b := newTab(t, link)
	b.join(link, "Ada")
	id := b.next("")
	b.press("verdict", "skip")
	b.awaitText("#recent", id+" · Ada")

	b.click("#who button")
	b.awaitText("#turn", "Who is answering?")
	b.click("#recent li button")
	b.awaitText("#notice", "Give your name first")
	b.join(link, "Bo")
	b.click("#recent li button")
	b.awaitText("#recent", "withdrawn")
	log.get("download/report.html").expect(t, http.StatusOK, "Withdrawn by <bdi>Bo")
}
