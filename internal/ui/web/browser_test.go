//go:build integration

package web_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"elicit/events"
	"elicit/examples"
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this `folder`")

// press answers the question on show, by keyboard where it has a key.
func (b tab) press(field, value string) {
	b.t.Helper()
	key := map[string]string{"yes": "y", "no": "n", "first": "1", "second": "2", "skip": "s"}[value]
	if evaluate(b, chromedp.Evaluate[bool](`!!document.querySelector("#answer.conflict")`)) {
		b.click(fmt.Sprintf("#answer button[name=%s][value=%s]", field, value))
	} else {
		b.do(chromedp.KeyEvent(key))
	}
}

func TestTwoPeopleGoFromUploadToDownloadThroughARestart(t *testing.T) {
	_, truth := target(t)
	s, folder := newServer(t), t.TempDir()
	ada, bo := newTab(t, s.home), newTab(t, s.home)
	upload := func(content string) {
		path := filepath.Join(folder, "ward.yaml")
		must(0, os.WriteFile(path, []byte(content), 0o600))(t)
		ada.do(chromedp.Navigate(s.home), chromedp.SetUploadFiles(chromedp.CSS("#constraints [name=problem]"), []string{path}))
		ada.click("#constraints > button")
	}
	upload("variabels: []")
	ada.awaitText("#notice", "ward.yaml:1")
	upload(problemFile)
	ada.awaitText("#turn", "Who is answering?")
	link := ada.await("location.href")
	log := newVisitor(t, link)

	ada.join(link, "Ada")
	bo.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	bo.join(link, "Bo")
	hers, his := ada.next(""), bo.next("")
	if hers == his {
		t.Fatalf("both are asked %s", hers)
	}
	ada.do(chromedp.Reload())
	if after := ada.next(""); after != hers {
		t.Fatalf("a reload turned %s into %s", hers, after)
	}

	// Ada answers while the server is down. Her page sends the answer once it is back.
	field, value := log.truth(truth, hers)
	s.kill()
	ada.press(field, value)
	ada.awaitText("#notice", "Trying again")
	s.start()
	ada.awaitText("#recent", hers+" · Ada")

	answered := map[string]bool{hers: true}
	for deadline := time.Now().Add(2 * patience); log.ledger().End == nil; {
		for _, person := range []tab{ada, bo} {
			if id := evaluate(person, chromedp.Evaluate[string](shownQuestion+` ?? ""`)); id != "" && !answered[id] {
				person.press(log.truth(truth, id))
				person.await(fmt.Sprintf("%s != %q", shownQuestion, id))
				answered[id] = log.entry(id).Verdict() != ""
			}
		}
		if time.Now().After(deadline) {
			t.Fatal("the session does not end")
		}
	}
	for _, person := range []tab{ada, bo} {
		person.awaitText("#turn", "converged")
		person.awaitText("#network svg", boldName)
		person.awaitText("#network .rules", boldName)
		person.await(`!document.querySelector("b")`)
	}
	if !slices.ContainsFunc(log.ledger().Entries(), func(e *events.Entry) bool { return e.AnsweredBy("Bo") }) {
		t.Error("the log has no answer of Bo's")
	}

	must(chromedp.CallBrowser(ada.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder}))(t)
	ada.click("#turn a.primary")
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if files := must(filepath.Glob(filepath.Join(folder, "ward-*-network.txt")))(t); len(files) == 1 {
			checkNetwork(t, string(must(os.ReadFile(files[0]))(t)))
			return
		}
	}
	t.Error("nothing was downloaded")
}

// look checks that the page fits a phone, and saves its picture if asked to.
func (b tab) look(name string) {
	b.t.Helper()
	for _, screen := range []struct {
		name, scheme  string
		width, height int64
		options       []chromedp.EmulateViewportOption
	}{
		{"narrow", "dark", 360, 740, []chromedp.EmulateViewportOption{chromedp.EmulateMobile, chromedp.EmulateTouch}},
		{"wide", "light", 1200, 760, nil},
	} {
		must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		}))(b.t)
		b.do(chromedp.EmulateViewport(screen.width, screen.height, screen.options...))
		if width := evaluate(b, chromedp.Evaluate[int64]("document.documentElement.scrollWidth")); width > screen.width {
			b.t.Errorf("the %s page is %d pixels wide on a screen of %d", name, width, screen.width)
		}
		if *screenshots != "" {
			time.Sleep(300 * time.Millisecond) // The picture follows the question.
			must(0, os.WriteFile(filepath.Join(*screenshots, name+"-"+screen.name+".png"), evaluate(b, chromedp.FullScreenshot(100)), 0o600))(b.t)
		}
	}
}

// stopwatch notes, in the page, how long each key takes to bring the next question.
const stopwatch = `{
	window.waits = [];
	let pressed;
	addEventListener("keydown", () => pressed = performance.now(), true);
	new MutationObserver(() => {
		if (pressed && document.getElementById("answer")) waits.push(performance.now() - pressed), pressed = 0;
	}).observe(document.getElementById("turn"), {childList: true});
	true
}`

func TestTheExamplesWorkByKeyboardAndFitAPhone(t *testing.T) {
	const byKeyboard = 24
	s := newSite(t)
	b := newTab(t, s.home)
	for name, subject := range map[string]events.Subject{"roster": events.Constraints, "customer": events.Preferences} {
		example := must(examples.Find(subject, name))(t)
		truth := targetOf(t, example)

		b.do(chromedp.Navigate(s.home))
		b.look("home")
		b.click("button[value=" + name + "]")
		b.awaitText("#turn", "Who is answering?")
		log := newVisitor(t, b.await("location.href"))
		b.join(log.link, "Ada")

		// A slip, undone.
		first := b.next("")
		b.press("verdict", "skip")
		second := b.next(first)
		b.do(chromedp.KeyEvent("u"))
		b.awaitText("#recent", "withdrawn")

		evaluate(b, chromedp.Evaluate[bool](stopwatch))
		seen := map[events.Form]int{}
		for id, n := b.next(second), 0; id != "ended" && n < byKeyboard; id, n = b.next(id), n+1 {
			form := log.entry(id).Form
			if seen[form]++; seen[form] == 1 || seen[form] == 12 {
				b.look(fmt.Sprint(name, "-", form, "-", seen[form]))
			}
			b.press(log.truth(truth, id))
		}
		waits := evaluate(b, chromedp.Evaluate[[]float64]("waits"))
		slices.Sort(waits)
		t.Logf("%s: the next of %d questions came after a median of %.0f ms, and at most %.0f ms", name, len(waits), waits[len(waits)/2], waits[len(waits)-1])

		// The rest is watched, while someone else answers.
		b.click("header form button")
		log.join("Bo").finish(truth, "")
		b.awaitText("#turn", "converged")
		b.look(name + "-converged")
		b.join(log.link, "Ada")
		b.click("#recent li:first-child button")
		b.awaitText("#recent li:first-child", "withdrawn")
		b.click("#recent a")
		b.awaitText("main", "Retracting an answer")
		b.look(name + "-answers")
	}
}

func TestAConflictIsSettledByKeyboard(t *testing.T) {
	log := newSiteWith(t, doubting()).startProblem(t, "ward")
	b := newTab(t, log.link)
	b.join(log.link, "Ada")
	id := b.next("")
	for _, key := range []string{"y", "n", "2"} {
		if id == "q3" {
			b.click("#turn summary")
			b.look("conflict")
		}
		b.do(chromedp.KeyEvent(key))
		id = b.next(id)
	}
	if ruling := log.entry("q3").Answers[0]; ruling.Mistaken != 2 {
		t.Errorf("the log has %+v", ruling)
	}
}
