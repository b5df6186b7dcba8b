package web_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"elicit/events"
	"elicit/examples"
	"elicit/internal/oracle"
	"elicit/internal/session"
	"elicit/internal/table"
	"elicit/internal/table/draft"
	"elicit/internal/table/sheets"
	"elicit/model"
)

// offered presses the button that an ending must offer, and waits for the session to go on.
func (v *visitor) offered(ending, step string) {
	v.t.Helper()
	plainWords(v.t, ending)
	if !strings.Contains(ending, `name="step" value="`+step+`"`) {
		v.t.Fatalf("%s is not offered in:\n%s", step, ending)
	}
	v.post("resume", "step", step).expect(v.t, http.StatusSeeOther, "")
}

func TestACollapseOffersToLookForEveryKindOfRule(t *testing.T) {
	problem, _ := target(t)
	truth := must(oracle.ParseTarget(problem, events.Constraints, "target", []byte("duty[0][0] != 2")))(t)
	ada := newSite(t).startProblem(t, "ward").join("Ada")
	ada.offered(ada.finish(truth, ""), "widen")
	if ledger := ada.ledger(); !ledger.Start.Settings.Widen {
		t.Errorf("the settings are %+v", ledger.Start.Settings)
	}
}

func TestACyclicPreferenceOffersToKeepTheCycle(t *testing.T) {
	s := newSite(t)
	net := model.NewCPNet(model.Attributes{{Name: "main", Values: []string{"fish", "beef"}}, {Name: "wine", Values: []string{"red", "white"}}})
	for attribute := range net.Tables {
		net.Tables[attribute] = model.CPTable{Parents: []int{1 - attribute}, Rules: map[model.Context]model.Order{0: {1, 0}, 1: {0, 1}}}
	}
	ada := s.started(t, newVisitor(t, s.home).upload("preferences", map[string]string{
		"problem=dinner.yaml": "variables: [{name: main, domain: [fish, beef]}, {name: wine, domain: [red, white]}]",
	})).join("Ada")
	ada.offered(ada.finish(oracle.Net(net), ""), "cycles")
	ada.await("turn", "finished")
}

// always is a person with one answer to everything.
type always events.Verdict

func (always) Kind() oracle.Kind { return oracle.Person }

func (a always) Ask(context.Context, events.Question) (oracle.Answer, error) {
	return oracle.Answer{Verdict: events.Verdict(a)}, nil
}

func TestWhatNobodyCouldTellIsAskedAgain(t *testing.T) {
	s := newSite(t)
	const small = `{variables: [{name: x, domain: 1..2}, {name: y, domain: 1..2}], language: ["a != b"]}`
	ada := s.started(t, newVisitor(t, s.home).upload("constraints", map[string]string{"problem=p.yaml": small})).join("Ada")
	ada.offered(ada.finish(always(events.Skip), ""), "skipped")
	problem := must(model.ParseProblem("p.yaml", []byte(small)))(t)
	if ending := ada.finish(must(oracle.ParseTarget(problem, events.Constraints, "target", []byte("x != y")))(t), ""); !strings.Contains(ending, "finished") {
		t.Error(ending)
	}
}

func TestAnOpenSessionIsDeletedFromTheFrontPageAlone(t *testing.T) {
	s := newSite(t)
	ada := s.startProblem(t, "ward").join("Ada")
	ada.next("")
	path := strings.TrimPrefix(ada.link, s.url)
	ada.post("delete", "session", path).expect(t, http.StatusForbidden, closed)
	home := newVisitor(t, s.home)
	home.post("delete", "session", path).expect(t, http.StatusSeeOther, "")
	ada.get("").expect(t, http.StatusForbidden, "may have been deleted")

	later := s.startProblem(t, "ward")
	home.post("delete", "session", path).expect(t, http.StatusForbidden, closed)
	later.get("").expect(t, http.StatusOK, "Who is answering?")
}

func TestASurveysColumnsAreChosenOnTheForm(t *testing.T) {
	s := newSite(t)
	const survey = "soup,size,comment,verdict\npea,small,a,1\nleek,small,b,2\npea,large,c,3\nleek,large,d,4\n"
	home := newVisitor(t, s.home)
	fields := map[string]string{"table=soups.csv": survey, "preview": "yes"}
	plainWords(t, home.upload("preferences", fields).expect(t, http.StatusBadRequest, `<option value="verdict">`).body)
	fields["score"], fields["ignore"] = "verdict", "comment"
	plainWords(t, home.upload("preferences", fields).expect(t, http.StatusOK, "That is right").body)
	delete(fields, "preview")
	s.started(t, home.upload("preferences", fields)).await("learned", "leek over pea")
}

func TestAFinishedSessionOffersMoreQuestions(t *testing.T) {
	s := newSite(t)
	for name, step := range map[string]string{"roster": "check", "customer": "compare"} {
		example := must(examples.Find(map[string]events.Subject{"roster": events.Constraints, "customer": events.Preferences}[name], name))(t)
		fields := map[string]string{"problem=" + example.Input: string(must(examples.Files.ReadFile(example.Input))(t))}
		if step == "compare" {
			fields["best"] = "on"
		}
		ada := s.started(t, newVisitor(t, s.home).upload(string(example.Subject), fields)).join("Ada")
		if step == "compare" {
			ada.finish(always(events.First), "")
		} else {
			m := newManager(ada, string(must(examples.Files.ReadFile(example.Target))(t)))
			for id, _ := ada.next(""); id != ""; id, _ = ada.next(id) {
				ada.post("answer", m.form(id)...)
			}
		}
		asked := ada.ledger().NextID()
		ada.offered(ada.await("next", "Ask me more"), step)
		ada.await("turn", `value="`+asked.String()+`"`)
	}
}

func TestInferredRulesCanBeGoneThrough(t *testing.T) {
	s := newSite(t)
	workbook, _ := oldRosters(t, 3, 2)
	file := must(table.Load("ward.xlsx", workbook))(t)
	problem := must(draft.New(file, sheets.Options{}))(t).Problem
	start := session.New(events.Constraints)
	start.InferFrom(problem, session.Examples(must(sheets.Read(file, problem, sheets.Options{}))(t), problem))
	must(0, start.Submit(t.Context(), s.coordinator))(t)
	ada := newVisitor(t, s.url+must(s.SessionPath(t.Context(), start.Name()))(t)).join("Ada")
	ada.await("learned", "firm: ")
	ada.offered(ada.await("turn", "unconfirmed"), "confirm")
	ada.await("turn", "worked")
}

// begin starts a session with settings that the page's form does not offer.
func (s *site) begin(t *testing.T, subject events.Subject, problem string, change func(*events.Settings)) *visitor {
	t.Helper()
	start := session.New(subject)
	start.Ask(must(model.ParseProblem("p.yaml", []byte(problem)))(t), true)
	change(&start.Settings)
	must(0, start.Submit(t.Context(), s.coordinator))(t)
	return newVisitor(t, s.url+must(s.SessionPath(t.Context(), start.Name()))(t)).join("Ada")
}

// wholeOnly is a person who rejects whatever has a blank.
type wholeOnly struct{ oracle.Oracle }

func (w wholeOnly) Ask(ctx context.Context, q events.Question) (oracle.Answer, error) {
	if q.Form == events.Assignment && len(q.Values) < 5 {
		return oracle.Answer{Verdict: events.No}, nil
	}
	return w.Oracle.Ask(ctx, q)
}

func TestSomeoneWhoJudgesOnlyWholeExamplesIsAskedAboutThose(t *testing.T) {
	_, truth := target(t)
	ada := newSite(t).startProblem(t, "ward").join("Ada")
	ada.offered(ada.finish(wholeOnly{truth}, ""), "whole")
	ada.finish(wholeOnly{truth}, "")
	checkNetwork(t, ada.get("download/network.txt").body)
}

func TestWhereNoWholeExampleIsAcceptedPartsAreAsked(t *testing.T) {
	const problem = "variables: [{name: a, domain: [p, q]}, {name: b, domain: [r, s]}]"
	ada := newSite(t).begin(t, events.Constraints, problem, func(s *events.Settings) { s.CompleteOnly, s.Rules = true, false })
	ada.offered(ada.finish(always(events.No), ""), "parts")
	ada.await("turn", "acceptable so far")
}

func TestAPreferenceThatDependsOnMoreIsAllowedFor(t *testing.T) {
	net := model.NewCPNet(model.Attributes{{Name: "main", Values: []string{"fish", "beef"}}, {Name: "wine", Values: []string{"red", "white"}}})
	net.Tables[0].Rules[0] = model.Order{0, 1}
	net.Tables[1] = model.CPTable{Parents: []int{0}, Rules: map[model.Context]model.Order{0: {1, 0}, 1: {0, 1}}}
	const problem = "variables: [{name: main, domain: [fish, beef]}, {name: wine, domain: [red, white]}]"
	ada := newSite(t).begin(t, events.Preferences, problem, func(s *events.Settings) { s.MaxParents, s.Noise = new(0), 0 })
	ada.offered(ada.finish(oracle.Net(net), ""), "parents")
	ada.finish(oracle.Net(net), "")
	ada.await("learned", "if main = fish, wine: white over red")
}
