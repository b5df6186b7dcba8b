//go:build integration

package web_test

import (
	"flag"
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"elicit/events"
	"elicit/examples"
	"elicit/internal/oracle"
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this `folder`")

// press answers the question on show, by keyboard where it has a key.
func (b tab) press(field, value string) {
	b.t.Helper()
	key := map[string]string{"yes": "y", "no": "n", "first": "1", "second": "2", "skip": "s"}[value]
	if evaluate(b, chromedp.Evaluate[bool](`!!document.querySelector("#answer.conflict, #answer.disagreement")`)) {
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
	}
	upload("variabels: []")
	ada.awaitText("#read-solutions", "ward.yaml:1")
	upload(problemFile)
	ada.click("#read-solutions .start")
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
		person.awaitText("#turn", "finished")
		person.awaitText("#learned svg", boldName)
		person.awaitText("#learned .rules", boldName)
		person.await(`!document.querySelector("b")`)
	}
	if !slices.ContainsFunc(log.ledger().Entries(), func(e *events.Entry) bool { return e.AnsweredBy("Bo") }) {
		t.Error("the log has no answer of Bo's")
	}

	ada.saveTo(folder)
	ada.click(".downloads a[href$='network.txt']")
	checkNetwork(t, string(must(os.ReadFile(awaitFile(t, filepath.Join(folder, "ward-*-network.txt"))))(t)))
}

func targetOf(t testing.TB, example examples.Example) oracle.Oracle {
	t.Helper()
	return must(oracle.ParseTarget(must(example.Problem())(t), example.Subject, example.Target, must(examples.Files.ReadFile(example.Target))(t)))(t)
}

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

		b.await(stopwatch)
		seen := map[events.Form]int{}
		for id, n := b.next(second), 0; id != "ended" && n < byKeyboard; id, n = b.next(id), n+1 {
			form := log.entry(id).Form
			if seen[form]++; seen[form] == 1 || seen[form] == 12 {
				b.look(fmt.Sprint(name, "-", form, "-", seen[form]))
			}
			b.press(log.truth(truth, id))
		}
		b.logWaits()

		// The rest is watched, while someone else answers.
		b.click("#who button")
		log.join("Bo").finish(truth, "")
		b.awaitText("#turn", "finished")
		b.look(name + "-converged")
		b.join(log.link, "Ada")
		b.click("#recent li:first-child button")
		b.awaitText("#recent li:first-child", "withdrawn")
		b.click("#recent a")
		b.awaitText("main", "Retracting an answer")
		b.look(name + "-answers")
	}
}

func TestAMistakeIsNamedInAConflictAndTheRulingUndone(t *testing.T) {
	problem, _ := target(t)
	// The language has no rule for this oracle's noes, so some of its answers cannot all be right.
	odd := must(oracle.ParseTarget(problem, events.Constraints, "target", []byte("duty[0][0] != 1 || duty[0][1] != 1")))(t)
	log := newSite(t).startProblem(t, "ward").join("Bo")
	id, _ := log.next("")
	for ; log.entry(id).Form != events.Conflict; id, _ = log.next(id) {
		field, value := log.truth(odd, id)
		log.post("answer", "question", id, field, value)
	}
	log.post("leave")
	b := newTab(t, log.link)
	b.join(log.link, "Ada")
	mistaken := log.entry(b.next("")).Between[0].Question.ID.String()
	b.look("conflict")
	b.do(chromedp.KeyEvent("1"))
	b.awaitText("#recent", mistaken+" is mistaken")
	b.next(id)
	if !log.entry(mistaken).Withdrawn {
		t.Fatalf("%s still stands", mistaken)
	}
	b.do(chromedp.KeyEvent("u"))
	b.awaitText("#recent li:first-child", "withdrawn")
	if log.entry(mistaken).Withdrawn {
		t.Errorf("%s stays withdrawn", mistaken)
	}
	b.click("#recent a")
	b.awaitText("main", "Retracting an answer")
	b.look("history")
}

func TestTwoPeopleWhoDisagreeSeeItAndOneRulingSettlesIt(t *testing.T) {
	problem, hers := target(t)
	his := must(oracle.ParseTarget(problem, events.Constraints, "target", []byte(targetFile+"duty[1][1] != `<b>x</b>`")))(t)
	log := newSite(t).startProblem(t, "ward")
	ada, bo := newTab(t, log.link), newVisitor(t, log.link).join("Bo")
	ada.join(log.link, "Ada")
	go func() { // Bo answers until he is asked to rule.
		for id, turn := bo.next(""); id != "" && !strings.Contains(turn, "disagree"); id, turn = bo.next(id) {
			field, value := bo.truth(his, id)
			bo.post("answer", "question", id, field, value)
		}
	}()
	id := ada.next("")
	for ; log.entry(id).Step != events.Disagreement; id = ada.next(id) {
		ada.press(log.truth(hers, id))
	}
	bo.await("turn", "disagree. Who is right?")
	ada.awaitText("#answer", "Ada is right")
	ada.look("disagreement")
	bo.post("leave")
	ada.press(log.truth(hers, id))
	ada.awaitText("#learned", "Ada ruled that Ada is right")
	ada.awaitText("#recent", "is mistaken")
	ada.click("#who button")
	ada.awaitText("#turn", "Who is answering?")
	log.join("Ada").finish(hers, id)
	checkNetwork(t, log.get("download/network.txt").body)
	log.get("download/report.html").expect(t, http.StatusOK, "Ada ruled that Ada is right")
}

func TestEveryDeadEndHasAWayOn(t *testing.T) {
	problem, _ := target(t)
	s := newSite(t)
	b := newTab(t, s.home)
	log := s.startProblem(t, "ward")
	b.open(s.home)
	b.click(".sessions a")
	b.awaitText("#turn", "Who is answering?")
	log.join("Bo").finish(must(oracle.ParseTarget(problem, events.Constraints, "target", []byte("duty[0][0] != 2")))(t), "")
	b.awaitText("#next", "Go through the answers")
	b.look("collapsed")
	plainWords(t, html.EscapeString(b.await("document.body.innerText")))
	b.click("button[value=widen]")
	b.awaitText("#turn", "Who is answering?")

	// Someone with the session's link alone gets no way to the front page, and is told of the deletion.
	other := newTab(t, s.home)
	other.open(log.link)
	other.await(`!document.querySelector("[data-home][href], [data-home][action]")`)
	b.click(".footer summary")
	b.click(".footer button")
	b.await(`document.getElementById("constraints") && !document.querySelector(".sessions")`)
	other.awaitText("main", "may have been deleted")
	other.look("refusal")

	survey := filepath.Join(t.TempDir(), "soups.csv")
	must(0, os.WriteFile(survey, []byte("soup,size,verdict\npea,small,1\nleek,small,2\npea,large,3\nleek,large,4\n"), 0o600))(t)
	b.choose("[name=table]", survey)
	b.awaitText("#read-survey .warning", "“Rating”")
	b.look("survey-unread")
	b.typeInto("[name=score]", "verdict")
	b.awaitText("#read-survey", "That is right")
	b.look("survey")
	b.click("#read-survey .start")
	b.awaitText("#learned", "leek over pea")
	b.look("survey-learned")
}
