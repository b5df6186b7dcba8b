package report

import (
	"errors"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"elicit/events"
	"elicit/internal/audit"
	"elicit/internal/constraint/acquire"
	"elicit/internal/testkit/acquiretest"
	"elicit/model"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// learn returns the events of a session in which the first answer was retracted.
func learn(t *testing.T) []events.Event {
	t.Helper()
	problem, err := model.ParseProblem("problem.yaml", []byte(`
variables: [{name: x, shape: [3], domain: 1..3}, {name: "<b>y</b>", domain: 1..3}]
language: ["a != b", "a < b"]
known: ["x[0] != x[2]"]`))
	check(t, err)
	target, err := problem.ParseConstraints("target", []byte("x[0] != x[2]\nx[0] != x[1]\nx[1] < `<b>y</b>`"))
	check(t, err)
	s, err := acquiretest.Start(problem, events.Settings{Algorithm: "guided", Probes: 3}, acquire.Options{Now: time.Now})
	check(t, err)
	_, err = s.Run(t.Context(), acquiretest.Target(problem, target))
	check(t, err)
	check(t, s.Record(events.Withdrawn{Question: 1, By: "<b>Ada", Reason: "a slip"}))
	_, err = s.Run(t.Context(), acquiretest.Target(problem, target))
	check(t, err)
	return s.Log
}

func seal(t *testing.T, log []events.Event) []events.Record {
	t.Helper()
	var chain events.Chain
	records := make([]events.Record, len(log))
	for i, event := range log {
		var err error
		records[i], err = chain.Seal(time.Date(2030, 1, 2, 3, 4, i, 0, time.UTC), event)
		check(t, err)
	}
	return records
}

func TestTheReportGivesEachConstraintsEvidence(t *testing.T) {
	log := seal(t, learn(t))
	var written strings.Builder
	check(t, Write(&written, log))
	page := written.String()
	for _, want := range []string{
		"converged", "3 rules", "Constraints against answers", log[len(log)-1].Hash.String(), "2030-01-02 03:04:00 UTC",
		"<strong>x 1 must be less than <b>y</b></strong>", "lists it as known", "Withdrawn by <bdi><b>Ada</bdi>: a slip",
	} {
		if !strings.Contains(html.UnescapeString(page), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if found := regexp.MustCompile(`<b>|<script|<link|src=|url\(|href="[^#]`).FindString(page); found != "" {
		t.Errorf("the report has %q", found)
	}
	links := regexp.MustCompile(`href="#(q\d+)"`).FindAllStringSubmatch(page, -1)
	if len(links) < 2 {
		t.Errorf("the report cites %d answers", len(links))
	}
	for _, link := range links {
		if strings.Count(page, `id="`+link[1]+`"`) != 1 {
			t.Errorf("%s is cited, but not shown once", link[1])
		}
	}
}

func TestTheCurveEndsAtTheNetwork(t *testing.T) {
	checked, c, err := trace(seal(t, learn(t)))
	check(t, err)
	if first, last := c[0], c[len(c)-1]; first.X != 0 || first.Y != 1 || last.Y != 3 || int(last.X) != checked.Ledger().Questions() {
		t.Errorf("the curve is %v", c)
	}
}

func TestALogThatFailsItsAuditHasNoReport(t *testing.T) {
	log := learn(t)
	var written strings.Builder
	check(t, Write(&written, seal(t, log[:4])))
	if !strings.Contains(written.String(), "unfinished") {
		t.Error("a log without its ending is not called unfinished")
	}

	written.Reset()
	err := Write(&written, seal(t, slices.Insert(log, 1, events.Event(events.Learned{Constraint: "x[1] != x[2]"}))))
	if _, failed := errors.AsType[*audit.FailedError](err); !failed || written.Len() > 0 {
		t.Errorf("wrote %d bytes, and returned %v", written.Len(), err)
	}
	if Write(&written, nil) == nil {
		t.Error("an empty log has a report")
	}
}
