package web_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"elicit/coordinator"
	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/oracle"
	"elicit/internal/testkit/brokertest"
	"elicit/internal/ui/web"
	"elicit/model"
)

// The problem that most tests learn. One variable's name would be markup, if it were not escaped.
const (
	boldName    = "<b>x</b>"
	problemFile = `
variables:
  - {name: duty, axes: [{name: day, labels: [Mon, Tue]}, {name: shift, labels: [early, late]}], domain: 1..3}
  - {name: "<b>x</b>", domain: 1..3}
language: ["a == b", "a != b"]`
	targetFile = "duty[0][0] != duty[0][1]\nduty[1][0] != duty[1][1]\nduty[0][0] != `<b>x</b>`\n"
)

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func target(t testing.TB) (*model.Problem, oracle.Oracle) {
	t.Helper()
	problem := must(model.ParseProblem("problem.yaml", []byte(problemFile)))(t)
	return problem, must(oracle.ParseTarget(problem, events.Constraints, "target", []byte(targetFile)))(t)
}

// checkNetwork compares a downloaded network with the target, on every assignment.
func checkNetwork(t testing.TB, file string) {
	t.Helper()
	problem, _ := target(t)
	var networks [2]oracle.Oracle
	for i, text := range []string{file, targetFile} {
		networks[i] = must(oracle.ParseTarget(problem, events.Constraints, "network", []byte(text)))(t)
	}
	for code := range 3 * 3 * 3 * 3 * 3 {
		var assignment model.Assignment
		for v := range model.Var(len(problem.Variables)) {
			assignment, code = append(assignment, model.Binding{Var: v, Value: 1 + code%3}), code/3
		}
		q := events.Question{Form: events.Assignment, Values: problem.Values(assignment)}
		if must(networks[0].Ask(t.Context(), q))(t) != must(networks[1].Ask(t.Context(), q))(t) {
			t.Fatalf("this network is wrong about %v:\n%s", q.Values, file)
		}
	}
}

// A site is a page on a real broker.
type site struct {
	*web.Server
	coordinator *coordinator.Coordinator
	url, home   string
}

func newSite(t testing.TB) *site {
	t.Helper()
	return newSiteWith(t, coordinator.Options{})
}

func newSiteWith(t testing.TB, options coordinator.Options) *site {
	t.Helper()
	return newSiteOn(t, brokertest.Open(t), options)
}

func newSiteOn(t testing.TB, conn *broker.Conn, options coordinator.Options) *site {
	t.Helper()
	c := coordinator.New(conn, options)
	t.Cleanup(c.Close)
	page := must(web.New(c, web.Options{Secret: []byte("a secret for the tests alone"), Hosts: []string{"elicit.test"}, URL: "https://elicit.test"}))(t)
	server := httptest.NewServer(page)
	t.Cleanup(server.Close)
	t.Cleanup(page.Close)
	return &site{page, c, server.URL, server.URL + page.HomePath()}
}

// A visitor is a browser without scripts. Its link is that of a session.
type visitor struct {
	t      testing.TB
	client *http.Client
	link   string
}

func newVisitor(t testing.TB, link string) *visitor {
	t.Helper()
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &visitor{t, &http.Client{Jar: must(cookiejar.New(nil))(t), Timeout: time.Minute, CheckRedirect: stay}, link}
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (v *visitor) do(request *http.Request) reply {
	v.t.Helper()
	response, err := v.client.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body))(v.t))}
}

func (v *visitor) request(method, path string, body io.Reader) *http.Request {
	return must(http.NewRequestWithContext(v.t.Context(), method, v.link+path, body))(v.t)
}

func (v *visitor) get(path string) reply {
	v.t.Helper()
	return v.do(v.request(http.MethodGet, path, nil))
}

func (v *visitor) post(path string, fields ...string) reply {
	v.t.Helper()
	values := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		values.Add(fields[i], fields[i+1])
	}
	request := v.request(http.MethodPost, path, strings.NewReader(values.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return v.do(request)
}

// upload posts fields. One that is named as in "problem=ward.yaml" is a file.
func (v *visitor) upload(path string, fields map[string]string) reply {
	v.t.Helper()
	var body bytes.Buffer
	parts := multipart.NewWriter(&body)
	for field, content := range fields {
		field, file, _ := strings.Cut(field, "=")
		must(io.WriteString(must(parts.CreateFormFile(field, file))(v.t), content))(v.t)
	}
	must(0, parts.Close())(v.t)
	request := v.request(http.MethodPost, path, &body)
	request.Header.Set("Content-Type", parts.FormDataContentType())
	return v.do(request)
}

func (r reply) expect(t testing.TB, status int, text string) reply {
	t.Helper()
	if r.status != status || !strings.Contains(html.UnescapeString(r.body), text) {
		t.Fatalf("got %d, want %d with %q:\n%s", r.status, status, text, r.body)
	}
	return r
}

// started returns a visitor to the session that a form has started.
func (s *site) started(t testing.TB, r reply) *visitor {
	t.Helper()
	return newVisitor(t, s.url+r.expect(t, http.StatusSeeOther, "").header.Get("Location"))
}

func (s *site) startProblem(t testing.TB, name string) *visitor {
	t.Helper()
	return s.started(t, newVisitor(t, s.home).upload("constraints", map[string]string{"problem=ward.yaml": problemFile, "session": name}))
}

func (v *visitor) join(name string) *visitor {
	v.t.Helper()
	v.post("join", "name", name).expect(v.t, http.StatusSeeOther, "")
	return v
}

// watch reads the stream until a part of the page matches, and returns the match.
func (v *visitor) watch(part string, matches func(html string) bool) string {
	v.t.Helper()
	response, err := v.client.Do(v.request(http.MethodGet, "stream", nil))
	if err != nil {
		v.t.Fatal(err)
	}
	defer response.Body.Close()
	for lines := bufio.NewReader(response.Body); ; {
		if data, ok := bytes.CutPrefix(must(lines.ReadBytes('\n'))(v.t), []byte("data: ")); ok {
			var parts map[string]string
			must(0, json.Unmarshal(data, &parts))(v.t)
			if matches(parts[part]) {
				return parts[part]
			}
		}
	}
}

func (v *visitor) await(part, text string) string {
	v.t.Helper()
	return v.watch(part, func(html string) bool { return strings.Contains(html, text) })
}

var questionField = regexp.MustCompile(`name="question" value="(q\d+)"`)

// next waits for a question other than the last. It returns no id if the session ends first.
func (v *visitor) next(last string) (id, turn string) {
	v.t.Helper()
	turn = v.watch("turn", func(html string) bool {
		if match := questionField.FindStringSubmatch(html); match != nil && match[1] != last {
			id = match[1]
		}
		return id != "" || strings.Contains(html, `id="ending"`)
	})
	return id, turn
}

func (v *visitor) ledger() *events.Ledger {
	v.t.Helper()
	var ledger events.Ledger
	for record, err := range events.Read(strings.NewReader(v.get("download/log.jsonl").expect(v.t, http.StatusOK, "").body)) {
		must(0, ledger.Apply(must(record, err)(v.t).Event))(v.t)
	}
	return &ledger
}

func (v *visitor) entry(id string) *events.Entry {
	v.t.Helper()
	var parsed events.QuestionID
	must(0, parsed.UnmarshalText([]byte(id)))(v.t)
	return v.ledger().Entry(parsed)
}

// truth is the form that answers a question rightly. In a conflict, it names a wrong answer.
func (v *visitor) truth(o oracle.Oracle, id string) (field, value string) {
	v.t.Helper()
	q := v.entry(id).Question
	if q.Form != events.Conflict {
		return "verdict", string(must(o.Ask(v.t.Context(), q))(v.t).Verdict)
	}
	for _, said := range q.Between {
		if must(o.Ask(v.t.Context(), said.Question))(v.t).Verdict != said.Verdict {
			return "mistaken", said.Question.ID.String()
		}
	}
	return "verdict", "yes"
}

// finish answers rightly until the session ends, and returns how the page says so.
func (v *visitor) finish(o oracle.Oracle, last string) string {
	v.t.Helper()
	for {
		id, turn := v.next(last)
		if id == "" {
			return turn
		}
		field, value := v.truth(o, id)
		v.post("answer", "question", id, field, value).expect(v.t, http.StatusSeeOther, "")
		last = id
	}
}

var (
	markup = regexp.MustCompile(`(?s)<[^>]*>`)
	jargon = regexp.MustCompile(`(?i)oracle|language|domain|weights|candidate|constraint|converge|collapse|\[\d+\]|--[a-z]|[!=]=`)
)

// plainWords fails if a page shows a programmer's words.
func plainWords(t testing.TB, page string) {
	t.Helper()
	if shown := markup.ReplaceAllString(page, " "); jargon.MatchString(shown) {
		t.Errorf("%q is in:\n%s", jargon.FindString(shown), strings.Join(strings.Fields(shown), " "))
	}
}
