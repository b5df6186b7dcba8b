package web_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"elicit/events"
	"elicit/internal/oracle"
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

type shrugging struct{ oracle.Oracle }

func (shrugging) Ask(context.Context, events.Question) (oracle.Answer, error) {
	return oracle.Answer{Verdict: events.Skip}, nil
}

func TestWhatNobodyCouldTellIsAskedAgain(t *testing.T) {
	s := newSite(t)
	const small = `{variables: [{name: x, domain: 1..2}, {name: y, domain: 1..2}], language: ["a != b"]}`
	ada := s.started(t, newVisitor(t, s.home).upload("constraints", map[string]string{"problem=p.yaml": small})).join("Ada")
	ada.offered(ada.finish(shrugging{}, ""), "skipped")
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
	s.started(t, home.upload("preferences", fields)).await("network", "leek over pea")
}
