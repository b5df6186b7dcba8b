//go:build integration && unix

package faults

import (
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"elicit/events"
	"elicit/internal/broker"
	"elicit/internal/session"
	"elicit/internal/testkit/brokertest"
)

var (
	homeLink      = regexp.MustCompile(`/home/\S+`)
	shownQuestion = regexp.MustCompile(`name="question" value="(q\d+)"`)
)

// A person is a browser without scripts.
type person struct {
	name   string
	client *http.Client
}

func newPerson(t *testing.T, name string) person {
	jar, err := cookiejar.New(nil)
	must(t, err)
	return person{name, &http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}}
}

// post sends a form again until a server takes it, as the page's script does, and returns where that leads.
func (p person) post(t *testing.T, link string, form url.Values) (location string) {
	t.Helper()
	eventually(t, "the server takes the form", func() bool {
		response, err := p.client.PostForm(link, form)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusSeeOther && response.StatusCode < http.StatusBadGateway {
			t.Fatalf("%s was refused %v: %s", p.name, form, response.Status)
		}
		location = response.Header.Get("Location")
		return location != ""
	})
	return location
}

// question returns the one on the person's page.
func (p person) question(t *testing.T, link string) (id events.QuestionID) {
	t.Helper()
	eventually(t, p.name+" is shown a question", func() bool {
		response, err := p.client.Get(link)
		if err != nil {
			return false
		}
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body)
		shown := shownQuestion.FindSubmatch(page)
		return shown != nil && id.UnmarshalText(shown[1]) == nil
	})
	return id
}

// Three people hold questions, the server is killed, and each answers before looking at the page again.
func TestAnswersThatWaitOutAKillArriveOnce(t *testing.T) {
	t.Parallel()
	const kills = 20
	data, address := filepath.Join(t.TempDir(), "data"), freeAddress()
	serve := spawn(t, "serve", "elicit", "serve", "--data", data, "--listen", "127.0.0.1:0", "--http", address)
	eventually(t, "the front page is up", func() bool { return homeLink.MatchString(serve.said()) })
	people := []person{newPerson(t, "Ann"), newPerson(t, "Bo"), newPerson(t, "Cy")}
	link := "http://" + address + people[0].post(t, "http://"+address+homeLink.FindString(serve.said())+"example",
		url.Values{"subject": {"preferences"}, "example": {"customer"}})
	for _, p := range people {
		p.post(t, link+"join", url.Values{"name": {p.name}})
	}

	var given []events.Answered
	for range kills {
		round := make([]events.Answered, len(people))
		for i, p := range people {
			round[i] = events.Answered{Question: p.question(t, link), Verdict: events.First, Source: p.name}
		}
		serve.kill()
		serve.start()
		for i, p := range slices.Backward(people) {
			for range 2 {
				p.post(t, link+"answer", url.Values{"question": {round[i].Question.String()}, "verdict": {string(round[i].Verdict)}})
			}
		}
		given = append(given, round...)
	}
	serve.kill()

	log := brokertest.With(t, broker.Options{Data: data}).Journal
	sessions, err := log.List(t.Context())
	must(t, err)
	var recorded []string
	_, err = session.Audit(log.Read(t.Context(), sessions[0].Session), func(r events.Record) {
		if answer, ok := r.Event.(events.Answered); ok {
			recorded = append(recorded, fmt.Sprint(answer))
		}
	})
	must(t, err)
	for _, answer := range given {
		if !slices.Contains(recorded, fmt.Sprint(answer)) {
			t.Errorf("%v was dropped", answer)
		}
	}
	if len(recorded) != len(given) {
		t.Errorf("%d answers were given, and %d recorded", len(given), len(recorded))
	}
}
