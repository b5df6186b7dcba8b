//go:build integration

package web_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"elicit/events"
	"elicit/internal/table/sheets"
)

var (
	ownRosters = flag.String("rosters", "", "start from the workbook in this `file`, in place of a generated ward's")
	ownRules   = flag.String("rules", "", "answer from the constraints in this `file`, which go with -rosters")
)

func TestFromOldRostersToTheNextInChromium(t *testing.T) {
	s, downloads := newSite(t), t.TempDir()
	b := newTab(t, s.home)
	b.saveTo(downloads)
	fromOldRostersToTheNext(b.user, s, downloads)
}

func TestFromOldRostersToTheNextInFirefox(t *testing.T) {
	s, downloads := newSite(t), t.TempDir()
	fromOldRostersToTheNext(user{t, newFirefox(t, downloads)}, s, downloads)
}

// fromOldRostersToTheNext is the whole of what a ward's team does, by pointer and keyboard alone.
func fromOldRostersToTheNext(u user, s *site, downloads string) {
	const mostScreens, otherScreens = 45, 6 // The front page, the reading, the name, the ending, the leave and the roster.
	t := u.t
	workbook, rules := oldRosters(t, 6, 2)
	upload := filepath.Join(t.TempDir(), "ward.xlsx")
	must(0, os.WriteFile(upload, workbook, 0o600))(t)
	if *ownRosters != "" {
		upload, rules = must(filepath.Abs(*ownRosters))(t), string(must(os.ReadFile(*ownRules))(t))
	}

	u.open(s.home)
	u.choose("#constraints [name=solutions]", upload)
	u.awaitText("#read-solutions", "people by 14 days")
	u.look("reading")
	u.click("#read-solutions .start")
	u.awaitText("#turn", "Who is answering?")
	m := newManager(newVisitor(t, u.await("location.href")), rules)
	u.typeInto("#turn input", "Ada")
	u.click("#turn button")
	u.awaitText("#who", "Ada")

	u.await(stopwatch)
	screens, seen := otherScreens, map[string]int{}
	for id := u.next(""); id != "ended"; id, screens = u.next(id), screens+1 {
		q, answer := m.answer(id)
		u.amend(q, answer.Amendment)
		kind := fmt.Sprint(q.Form, "-", len(q.Values) == len(m.problem.Variables), "-", q.Limit != nil && q.Limit.Rows == nil)
		if seen[kind]++; seen[kind] == 1 || seen[kind] == 8 {
			u.look(fmt.Sprint("ward-", kind, "-", seen[kind]))
		}
		u.click("#answer ." + string(answer.Verdict))
	}
	u.logWaits()
	if t.Logf("%d screens", screens); screens > mostScreens {
		t.Errorf("it took %d screens", screens)
	}
	m.checkLearned()
	u.awaitText("#next", "Make the next roster")
	u.look("ward-finished")
	plainWords(t, u.await("document.body.innerText"))

	u.click("#next a.primary")
	u.click("[name=cell][value^='2 ']")
	u.click("form > p > .primary")
	u.awaitText("#planned", "keeps every rule")
	u.look("planned")
	u.click("#planned .primary")
	next := awaitFile(t, filepath.Join(downloads, "*-next.xlsx"))
	roster := m.checkRoster(must(os.ReadFile(next))(t))

	for v := range 14 {
		roster[v].Value = m.problem.Variables[v].Domain.Max()
	}
	var broken bytes.Buffer
	must(0, sheets.Write(&broken, upload, m.problem, roster))(t)
	faulty := filepath.Join(t.TempDir(), "faulty"+filepath.Ext(upload))
	must(0, os.WriteFile(faulty, broken.Bytes(), 0o600))(t)
	u.choose("[name=given]", faulty)
	u.click("form > p > .primary")
	u.awaitText("#planned", "No roster is possible")
	u.look("impossible")
	u.click("button[name=waive]")
	u.awaitText("#planned", "Set aside: ")

	u.click("header a[href='./']")
	u.click("#next a[href=check]")
	u.await(`document.querySelector("[name=solutions]")`)
	u.choose("[name=solutions]", next)
	u.awaitText("#checked", "No rule is broken")
	u.choose("[name=solutions]", faulty)
	u.awaitText("#checked", "A rule is broken in 1 roster")
	u.look("checked")
}

// amend types a limit's number, and ticks who is exempt.
func (u user) amend(q events.Question, a *events.Amendment) {
	if a == nil {
		return
	}
	if a.Number != nil && *a.Number != *q.Limit.Number {
		u.await(`document.querySelector("[name=number]").value = "", true`)
		u.typeInto("[name=number]", fmt.Sprint(*a.Number))
	}
	for _, row := range a.Exempt {
		u.click(fmt.Sprintf("[name=exempt][value=%q]", row))
	}
}
