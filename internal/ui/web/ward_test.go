package web_test

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"elicit/events"
	"elicit/internal/constraint/solve"
	"elicit/internal/lists"
	"elicit/internal/table"
	"elicit/internal/table/sheets"
	"elicit/internal/testkit/acquiretest"
	"elicit/internal/testkit/families"
	"elicit/model"
)

// oldRosters returns a workbook of rosters that keep a ward's rules, and those rules.
func oldRosters(t testing.TB, nurses, weeks int) (workbook []byte, rules string) {
	t.Helper()
	ward := families.NewWard(nurses, weeks, 2, 1)
	problem, target, err := ward.Compile()
	must(0, err)(t)
	var rosters []model.Assignment
	for seed := range uint64(12) {
		roster, _, err := solve.Find(t.Context(), problem, target, solve.Options{Seed: seed})
		rosters = append(rosters, must(roster, err)(t))
	}
	var file bytes.Buffer
	must(0, sheets.Write(&file, "ward.xlsx", problem, rosters...))(t)
	return file.Bytes(), strings.Join(ward.Target, "\n")
}

// A manager knows a ward's rules, and answers a session about them truthfully.
type manager struct {
	log     *visitor
	session *acquiretest.Session
	problem *model.Problem
	rules   []model.Constraint
	oracle  acquiretest.Oracle
}

func newManager(log *visitor, rules string) *manager {
	m := &manager{log: log, session: &acquiretest.Session{Ledger: log.ledger()}}
	m.problem = must(m.session.Ledger.Start.Problem.Compile())(log.t)
	m.rules = must(m.problem.ParseConstraints("rules", []byte(rules)))(log.t)
	m.oracle = must(m.session.Person(m.problem, m.rules, false))(log.t)
	return m
}

func (m *manager) answer(id string) (events.Question, events.Answered) {
	var parsed events.QuestionID
	must(0, parsed.UnmarshalText([]byte(id)))(m.log.t)
	m.session.Ledger = m.log.ledger()
	entry := m.session.Ledger.Entry(parsed)
	return entry.Question, m.oracle(m.session.Ledger.Entry(cmp.Or(entry.Repeats, parsed)).Question)
}

// form is the answer as the page posts it.
func (m *manager) form(id string) []string {
	q, answer := m.answer(id)
	fields := []string{"question", id, "verdict", string(answer.Verdict)}
	if a := answer.Amendment; a != nil {
		if a.Number != nil {
			fields = append(fields, "number", fmt.Sprint(*a.Number), "suggested", fmt.Sprint(*q.Limit.Number))
		}
		for _, row := range a.Exempt {
			fields = append(fields, "exempt", row)
		}
	}
	return fields
}

func (m *manager) checkLearned() {
	t := m.log.t
	t.Helper()
	learned := must(m.problem.ParseConstraints("learned", []byte(m.log.get("download/network.txt").body)))(t)
	for _, pair := range [][2][]model.Constraint{{learned, m.rules}, {m.rules, learned}} {
		if _, outcome, err := solve.Difference(t.Context(), m.problem, pair[0], pair[1], solve.Unlimited); outcome != solve.None {
			t.Errorf("the learned rules are not the ward's: %v, %v", outcome, err)
		}
	}
}

// checkRoster reads a workbook of one roster, which must keep the rules and give the first nurse leave on the third day.
func (m *manager) checkRoster(workbook []byte) model.Assignment {
	t := m.log.t
	t.Helper()
	read := must(sheets.Read(must(table.Load("next.xlsx", workbook))(t), m.problem, sheets.Options{}))(t)
	for roster := range read.All {
		off, _ := m.problem.Blank(2)
		if _, filled := roster.Assignment.Value(2); filled || len(roster.Assignment) != len(m.problem.Variables)-1 {
			t.Fatalf("the roster is not whole, or lacks the leave: %v", roster.Assignment)
		}
		roster.Assignment = slices.Insert(roster.Assignment, 2, model.Binding{Var: 2, Value: off})
		rules, _ := sheets.WithLeave(m.problem, m.rules, []model.Var{2})
		for _, c := range rules {
			if c.Rejects(roster.Assignment) {
				t.Errorf("the roster breaks %s", m.problem.Format(c))
			}
		}
		return roster.Assignment
	}
	t.Fatal("the workbook has no roster")
	return nil
}

func TestAWardGoesFromOldRostersToTheNext(t *testing.T) {
	s := newSite(t)
	workbook, rules := oldRosters(t, 3, 2)
	home := newVisitor(t, s.home)
	preview := func(field, value string) reply {
		return home.upload("constraints", map[string]string{"solutions=ward.xlsx": string(workbook), "preview": "yes", field: value})
	}
	preview("skip", "").expect(t, http.StatusOK, "12 rosters of 3 people by 14 days")
	preview("skip", "N2").expect(t, http.StatusOK, "12 rosters of 2 people")
	preview("minutes E", "450").expect(t, http.StatusOK, ">minutes</th>")
	preview("period", "x").expect(t, http.StatusBadRequest, "Give one for “Days in a roster” and").expect(t, http.StatusBadRequest, `name="period"`)

	ada := s.started(t, home.upload("constraints", map[string]string{"solutions=ward.xlsx": string(workbook)})).join("Ada")
	ada.get("plan").expect(t, http.StatusConflict, "not settled yet")
	m := newManager(ada, rules)
	for id, turn := ada.next(""); id != ""; id, turn = ada.next(id) {
		plainWords(t, turn)
		ada.post("answer", m.form(id)...).expect(t, http.StatusSeeOther, "")
	}
	m.checkLearned()

	off, _ := m.problem.Blank(2)
	plainWords(t, ada.get("plan").expect(t, http.StatusOK, fmt.Sprintf(`value="2 %d"`, off)).body)
	leave := map[string]string{"cell": fmt.Sprint("2 ", off), "download": "0"}
	roster := m.checkRoster([]byte(ada.upload("plan", leave).expect(t, http.StatusOK, "").body))
	ada.upload("plan", map[string]string{"cell": "2 99"}).expect(t, http.StatusBadRequest, "Reload the page.")

	week := strings.Join(lists.Map(lists.Span(0, 6), func(day int) string { return fmt.Sprint(day, " ", off) }), ",")
	ada.upload("plan", map[string]string{"cell": week}).expect(t, http.StatusOK, "minimums: N1 works at least")

	// Eight days running break several windows of one rule, and one click sets them all aside, for that nurse alone.
	early := must(m.problem.ParseValue(0, "E"))(t)
	run := map[string]string{"cell": strings.Join(lists.Map(lists.Span(0, 7), func(day int) string { return fmt.Sprint(day, " ", early) }), ",")}
	offer := regexp.MustCompile(`>N1 works at most \d days in a row <button name="waive" value="([\d,]+)"`)
	found := offer.FindStringSubmatch(ada.upload("plan", run).expect(t, http.StatusOK, "days in a row <button").body)
	run["waive"] = found[1]
	ada.upload("plan", run).expect(t, http.StatusOK, "Set aside: N1 works at most").expect(t, http.StatusOK, "keeps every rule")

	// A fortnight with no day off is no roster, whether it is given or checked.
	for day := range 14 {
		roster[day].Value = must(m.problem.ParseValue(0, "E"))(t)
	}
	var sheet bytes.Buffer
	must(0, sheets.Write(&sheet, "next.csv", m.problem, roster))(t)
	given := map[string]string{"given=next.csv": sheet.String()}
	page := ada.upload("plan", given).expect(t, http.StatusOK, "No roster is possible").body
	plainWords(t, page)
	given["waive"] = regexp.MustCompile(`<button name="waive" value="([\d,]+)"`).FindStringSubmatch(page)[1]
	if page = ada.upload("plan", given).expect(t, http.StatusOK, "Set aside: ").body; strings.Contains(page, `<button name="waive" value="`+given["waive"]+`"`) {
		t.Errorf("a rule that was set aside still clashes:\n%s", page)
	}
	plainWords(t, ada.upload("check", map[string]string{"solutions=next.csv": sheet.String()}).expect(t, http.StatusOK, "N1 works at most").body)
	ada.upload("check", map[string]string{"solutions=ward.xlsx": string(workbook)}).expect(t, http.StatusOK, "No rule is broken")
	if marked := ada.upload("check", map[string]string{"solutions=next.csv": sheet.String(), "download": "marked"}); !sheets.Marked([]byte(marked.body)) {
		t.Error("no marked workbook came")
	}
	plainWords(t, ada.get("").body)
}

func TestTwoPeopleWhoDifferOnALimitAreShownBothNumbers(t *testing.T) {
	s := newSite(t)
	workbook, rules := oldRosters(t, 3, 2)
	ada := s.started(t, newVisitor(t, s.home).upload("constraints", map[string]string{"solutions=ward.xlsx": string(workbook)})).join("Ada")
	bo := newVisitor(t, ada.link).join("Bo")
	// Bo allows one more of everything. Each answers until they are asked to rule.
	answer := func(v *visitor, more int, last string) (id, turn string) {
		m := newManager(v, rules)
		for id, turn = v.next(last); id != "" && !strings.Contains(turn, "Who is right?"); id, turn = v.next(id) {
			fields := m.form(id)
			if i := slices.Index(fields, "number"); i > 0 && !v.entry(id).Limit.Lower {
				fields[i+1] = fmt.Sprint(must(strconv.Atoi(fields[i+1]))(t) + more)
			}
			v.post("answer", fields...)
		}
		return id, turn
	}
	var his sync.WaitGroup
	his.Go(func() { answer(bo, 1, "") })
	id, turn := answer(ada, 0, "")
	his.Wait()
	said := map[string]int{}
	for _, match := range regexp.MustCompile(`(Ada|Bo)</bdi> said at most (\d+)`).FindAllStringSubmatch(turn, -1) {
		said[match[1]] = must(strconv.Atoi(match[2]))(t)
	}
	if said["Bo"] != said["Ada"]+1 {
		t.Fatalf("the page does not show who said which number:\n%s", turn)
	}
	between := ada.entry(id).Between
	mistaken := between[slices.IndexFunc(between, func(said events.Testimony) bool { return said.Source == "Bo" })].Question.ID
	bo.post("leave")
	ada.post("answer", "question", id, "mistaken", mistaken.String()).expect(t, http.StatusSeeOther, "")
	ada.await("learned", fmt.Sprint("Ada said at most ", said["Ada"]))
	answer(ada, 0, id)
	newManager(ada, rules).checkLearned()
}

func TestALimitThatAnOldRosterBreaksSaysWhichOne(t *testing.T) {
	workbook, rules := oldRosters(t, 3, 2)
	s := newSite(t)
	ada := s.started(t, newVisitor(t, s.home).upload("constraints", map[string]string{"solutions=ward.xlsx": string(workbook)})).join("Ada")
	m := newManager(ada, rules)
	for id, turn := ada.next(""); !strings.Contains(turn, "from your file, at <bdi>ward.xlsx"); id, turn = ada.next(id) {
		fields := m.form(id)
		if strings.Contains(turn, "days in a row. Is there") && strings.Contains(turn, "At most") {
			fields = []string{"question", id, "verdict", "yes", "number", "1"}
		}
		ada.post("answer", fields...).expect(t, http.StatusSeeOther, "")
	}
}
