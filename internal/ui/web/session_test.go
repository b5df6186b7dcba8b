package web_test

import (
	"net/http"
	"strings"
	"testing"

	"elicit/events"
	"elicit/examples"
	"elicit/internal/oracle"
	"elicit/model"
)

func TestAPersonTeachesANetworkAndCanTakeAnAnswerBack(t *testing.T) {
	_, truth := target(t)
	ada := newSite(t).startProblem(t, "ward")
	ada.get("").expect(t, http.StatusOK, "Who is answering?")
	if ending := ada.join("Ada <i>").finish(truth, ""); !strings.Contains(ending, "converged") {
		t.Fatal(ending)
	}
	checkNetwork(t, ada.get("download/network.txt").body)
	ada.await("learned", "rule")
	for _, path := range []string{"", "answers", "download/report.html", "download/picture.svg"} {
		if page := ada.get(path).expect(t, http.StatusOK, boldName).body; strings.Contains(page, "<b>") || strings.Contains(page, "<i>") {
			t.Errorf("%q takes a name for markup", path)
		}
	}
	must(model.ParseProblem("problem.json", []byte(ada.get("download/problem.json").body)))(t)

	// Any solution can be made around given values, though this is no roster with days off.
	ada.get("plan").expect(t, http.StatusOK, `<option value="4 3">`)
	ada.upload("plan", map[string]string{"cell": "4 3"}).expect(t, http.StatusOK, `marked"><dt><b>x</b></dt><dd>3</dd>`)

	// A retraction reopens the session, and keeps the other answers.
	before := ada.ledger().Questions()
	ada.post("retract", "question", "q1").expect(t, http.StatusSeeOther, "")
	ada.post("retract", "question", "q1").expect(t, http.StatusBadRequest, "q1 has no answer to withdraw")
	ada.post("retract", "question", "q999").expect(t, http.StatusConflict, "no question q999")
	ada.get("answers").expect(t, http.StatusOK, "withdrawn")
	ada.finish(truth, "")
	checkNetwork(t, ada.get("download/network.txt").body)
	if ledger := ada.ledger(); ledger.End.Status != events.Converged || ledger.Questions() >= 2*before {
		t.Errorf("ended %s after %d questions, and %d the first time", ledger.End.Status, ledger.Questions(), before)
	}
}

func TestAnAnswerIsRecordedOnceAndCanBeUndone(t *testing.T) {
	ada := newSite(t).startProblem(t, "ward")
	ada.post("answer", "question", "q1", "verdict", "yes").expect(t, http.StatusForbidden, "You have not joined")
	first, _ := ada.join("Ada").next("")
	ada.post("undo").expect(t, http.StatusConflict, "There is no answer to undo.")
	ada.post("answer", "question", first, "verdict", "first").expect(t, http.StatusBadRequest, "does not answer")
	ada.post("answer", "question", first, "mistaken", "q7").expect(t, http.StatusBadRequest, "does not answer")
	ada.post("answer", "question", "q99", "verdict", "yes").expect(t, http.StatusConflict, "was not recorded")
	for range 2 {
		ada.post("answer", "question", first, "verdict", "skip").expect(t, http.StatusSeeOther, "")
	}
	ada.post("answer", "question", first, "verdict", "no").expect(t, http.StatusConflict, "already answered")
	if answers := ada.entry(first).Answers; len(answers) != 1 || answers[0].Verdict != events.Skip || answers[0].Source != "Ada" {
		t.Fatalf("the log has %+v", answers)
	}

	second, _ := ada.next(first)
	ada.post("undo").expect(t, http.StatusSeeOther, "")
	again, _ := ada.next(second)
	if !ada.entry(first).Withdrawn || ada.entry(again).Repeats.String() != first {
		t.Errorf("after the undo, %s is %+v", again, ada.entry(again))
	}
}

func TestPeopleGetDifferentQuestionsAndALeaverGivesTheirsBack(t *testing.T) {
	_, truth := target(t)
	ada := newSite(t).startProblem(t, "ward").join("Ada")
	hers, _ := ada.next("")
	bo := newVisitor(t, ada.link).join("Bo")
	if his, _ := bo.next(""); his == hers {
		t.Fatalf("both hold %s", his)
	}
	ada.post("leave").expect(t, http.StatusSeeOther, "")
	ada.get("").expect(t, http.StatusOK, "Who is answering?")
	bo.finish(truth, "")
	checkNetwork(t, bo.get("download/network.txt").body)
}

func TestAStoppedSessionCarriesOn(t *testing.T) {
	s := newSite(t)
	ada := s.startProblem(t, "ward").join("Ada")
	must(0, s.coordinator.Stop(t.Context(), "ward", "time for lunch"))(t)
	ada.await("turn", "Time for lunch.")
	ada.post("resume").expect(t, http.StatusSeeOther, "")
	ada.await("turn", `name="question"`)
}

func TestPreferencesAreLearnedByAsking(t *testing.T) {
	s := newSite(t)
	net := model.NewCPNet(model.Attributes{{Name: "main", Values: []string{"fish", "beef"}}, {Name: "wine", Values: []string{"red", "white"}}})
	net.Tables[0].Rules[0] = model.Order{0, 1}
	net.Tables[1] = model.CPTable{Parents: []int{0}, Rules: map[model.Context]model.Order{0: {1, 0}, 1: {0, 1}}}
	ada := s.started(t, newVisitor(t, s.home).upload("preferences", map[string]string{
		"problem=dinner.yaml": "variables: [{name: main, domain: [fish, beef]}, {name: wine, domain: [red, white]}]",
	})).join("Ada")
	ada.await("turn", "Which do you prefer?")
	ada.finish(oracle.Net(net), "")
	ada.await("learned", "if main = fish, wine: white over red")
	if learned := must(model.ParseCPNet("net.xml", []byte(ada.get("download/network.xml").body)))(t); learned.Arcs() != 1 {
		t.Errorf("the net has %d arcs", learned.Arcs())
	}
}

func TestEveryExampleStarts(t *testing.T) {
	s := newSite(t)
	for _, example := range examples.All() {
		v := s.started(t, newVisitor(t, s.home).post("example", "example", example.Name, "subject", string(example.Subject)))
		if example.Score != "" {
			v.await("turn", "converged")
			v.get("download/report.html").expect(t, http.StatusOK, "Agreement")
		} else {
			v.join("Ada").await("turn", `name="question"`)
		}
		newVisitor(t, s.home).get("").expect(t, http.StatusOK, strings.TrimPrefix(v.link, s.url))
	}
}

func TestPastSolutionsAloneStartASession(t *testing.T) {
	s := newSite(t)
	v := s.started(t, newVisitor(t, s.home).upload("constraints", map[string]string{"solutions=past.csv": "a;b;c\r\n1;2;3\r\n3;1;2\r\n", "problem": ""}))
	v.get("answers").expect(t, http.StatusOK, "past.csv:3")
}

func TestBadUploadsAreExplained(t *testing.T) {
	s := newSite(t)
	s.startProblem(t, "ward")
	home := newVisitor(t, s.home)
	for _, c := range []struct {
		path   string
		fields map[string]string
		status int
		want   string
	}{
		{"constraints", nil, http.StatusBadRequest, "No file was chosen."},
		{"constraints", map[string]string{"problem=p.yaml": "name: x\nvariabels: []"}, http.StatusBadRequest, "p.yaml:2"},
		{"constraints", map[string]string{"problem=p.yaml": problemFile, "solutions=s.csv": "who\n1\n"}, http.StatusBadRequest, "s.csv"},
		{"constraints", map[string]string{"problem=p.yaml": problemFile, "session": "ward"}, http.StatusConflict, "Choose another name"},
		{"preferences", nil, http.StatusBadRequest, "either a table or a problem file"},
		{"preferences", map[string]string{"table=t.csv": "a,rating\n1,1\n2,2\n", "score": "ratng"}, http.StatusBadRequest, `Did you mean "rating"`},
	} {
		home.upload(c.path, c.fields).expect(t, c.status, c.want)
	}
	home.post("constraints").expect(t, http.StatusBadRequest, "No file was chosen")
	home.post("example", "example", "rooster", "subject", "constraints").expect(t, http.StatusBadRequest, "roster")
}

func TestAnOpenTabHoldsItsNameAndKeepsThePageUp(t *testing.T) {
	s := newSite(t)
	ada := s.startProblem(t, "ward").join("Ada")
	ada.post("tab", "tab", "1", "state", "open").expect(t, http.StatusNoContent, "")
	other := newVisitor(t, ada.link)
	other.post("join", "name", "Ada").expect(t, http.StatusConflict, "Someone is answering as Ada")
	other.post("retract", "question", "q1").expect(t, http.StatusForbidden, "Give your name")
	other.get("").expect(t, http.StatusOK, `data-link="https://elicit.test/s/`)
	if s.Deserted() {
		t.Error("a hidden tab counts as closed")
	}
	ada.post("tab", "tab", "1", "state", "closed")
	other.join("Ada")
}

func TestNotesNameOnlyWhatThePageHas(t *testing.T) {
	const roster = "Name,2027-02-01,2027-02-02,2027-02-03,2027-02-04,2027-02-05,2027-02-06,2027-02-07\nAnn,E,AL,N,,E,E,\nBo,N,E,,E,,N,E\n"
	page := newVisitor(t, newSite(t).home).upload("constraints", map[string]string{"solutions=w.csv": roster, "preview": "yes"})
	plainWords(t, page.expect(t, http.StatusOK, "read as leave").expect(t, http.StatusOK, "give them below").body)
}
