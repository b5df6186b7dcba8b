//go:build integration

package web_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// A driver works one browser.
type driver interface {
	open(link string)
	script(expression string) (string, error)
	point(selector string)
	typeInto(selector, text string)
	choose(selector, path string)
	// look checks that the page fits a phone.
	look(name string)
}

// A user is a person at any browser.
type user struct {
	t *testing.T
	driver
}

// await returns the value of a script once it is not empty. It outlasts a change of page.
func (u user) await(script string) string {
	u.t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if value, err := u.script(`document.readyState == "complete" && String((` + script + `) || "") || ""`); err == nil && value != "" {
			return value
		}
	}
	u.t.Fatalf("%s never held of:\n%s", script, must(u.script("document.body.innerText"))(u.t))
	return ""
}

func (u user) awaitText(selector, text string) {
	u.t.Helper()
	u.await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func (u user) click(selector string) {
	u.t.Helper()
	u.await(fmt.Sprintf("document.querySelector(%q)?.matches(':not(:disabled)')", selector))
	u.point(selector)
}

func (u user) join(link, name string) {
	u.t.Helper()
	u.open(link)
	u.typeInto("#turn input", name)
	u.click("#turn .inline button")
	u.awaitText("#who", name)
}

const shownQuestion = `document.querySelector("#answer:has(button:enabled) [name=question]")?.value`

// next waits for a question other than the last, or for "ended".
func (u user) next(last string) string {
	u.t.Helper()
	return u.await(fmt.Sprintf(`document.getElementById("ending") ? "ended" : (%s ?? %q) != %[2]q && %[1]s`, shownQuestion, last))
}

// stopwatch notes, in the page, how long each answer takes to bring the next question.
const stopwatch = `document.body.dataset.waits = "0",
	addEventListener("submit", () => document.body.dataset.pressed = performance.now(), true),
	new MutationObserver(() => {
		const noted = document.body.dataset;
		if (noted.pressed && document.getElementById("answer")) noted.waits += "," + (performance.now() - noted.pressed), noted.pressed = "";
	}).observe(document.getElementById("turn"), {childList: true}), true`

func (u user) logWaits() {
	u.t.Helper()
	var waits []float64
	must(0, json.Unmarshal([]byte("["+u.await("document.body.dataset.waits")+"]"), &waits))(u.t)
	slices.Sort(waits)
	u.t.Logf("the next of %d questions came after a median of %.0f ms, and at most %.0f ms", len(waits)-1, waits[len(waits)/2], waits[len(waits)-1])
}

// awaitFile waits for a download.
func awaitFile(t *testing.T, pattern string) string {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if files := must(filepath.Glob(pattern))(t); len(files) == 1 && must(os.Stat(files[0]))(t).Size() > 0 {
			return files[0]
		}
	}
	t.Fatal("nothing was downloaded")
	return ""
}
