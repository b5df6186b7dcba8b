package web_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"elicit/internal/ui/web"
)

const closed = "This link does not open anything here."

func token(link string) string { return filepath.Base(link) }

func TestALinkOpensOnlyItsOwnSession(t *testing.T) {
	s := newSite(t)
	ward, other := s.startProblem(t, "ward"), s.startProblem(t, "wart")
	const signature = 21 // Characters, before those that spell the name.
	for _, path := range []string{
		"/", "/s/", "/s/ward/", "/home/", "/templates/home.html",
		"/home/" + token(ward.link) + "/",
		"/s/" + token(s.home) + "/",
		"/s/" + token(ward.link)[:signature] + token(other.link)[signature:] + "/",
		"/s/" + token(ward.link)[:signature] + token(other.link)[signature:] + "/download/log.jsonl",
	} {
		newVisitor(t, s.url).get(path).expect(t, http.StatusForbidden, closed)
	}
	if page := ward.get("").expect(t, http.StatusOK, "ward").body; strings.Contains(page, token(s.home)) {
		t.Error("a session's page gives away the front page's link")
	}

	// Nor does it open a later session of the same name.
	must(0, s.coordinator.Stop(t.Context(), "ward", ""))(t)
	must(s.coordinator.Wait(t.Context(), "ward", nil))(t)
	must(0, s.coordinator.Conn().Journal.Delete(t.Context(), "ward"))(t)
	ward.get("").expect(t, http.StatusForbidden, closed)
	s.startProblem(t, "ward").get("").expect(t, http.StatusOK, "Who is answering?")
	ward.get("").expect(t, http.StatusForbidden, closed)
}

func TestOtherSitesAreRefused(t *testing.T) {
	v := newSite(t).startProblem(t, "ward")
	for header, value := range map[string]string{"Sec-Fetch-Site": "cross-site", "Origin": "http://elsewhere.test"} {
		request := v.request(http.MethodPost, "resume", nil)
		request.Header.Set(header, value)
		v.do(request).expect(t, http.StatusForbidden, "cross-origin")
	}
	for host, status := range map[string]int{
		"elsewhere.test": http.StatusMisdirectedRequest, "localhost.elsewhere.test": http.StatusMisdirectedRequest,
		"Elicit.test:443": http.StatusOK, "localhost:1": http.StatusOK, "[::1]:1": http.StatusOK,
	} {
		request := v.request(http.MethodGet, "answers", nil)
		request.Host = host
		if policy := v.do(request).expect(t, status, "").header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("the policy for %s is %q", host, policy)
		}
	}
}

type blanks struct{}

func (blanks) Read(p []byte) (int, error) { return len(p), nil }

func TestOversizedFormsAreRefused(t *testing.T) {
	s := newSite(t)
	v := s.startProblem(t, "ward")
	v.post("join", "name", strings.Repeat("x", 70_000)).expect(t, http.StatusRequestEntityTooLarge, "more than")
	v.post("join", "name", " ").expect(t, http.StatusBadRequest, "A name has")

	request := httptest.NewRequest(http.MethodPost, s.home+"constraints", io.LimitReader(blanks{}, web.MaxUpload+1))
	request.ContentLength = web.MaxUpload + 1
	request.Header.Set("Content-Type", "multipart/form-data; boundary=x")
	response := httptest.NewRecorder()
	s.ServeHTTP(response, request)
	reply{status: response.Code, body: response.Body.String()}.expect(t, http.StatusRequestEntityTooLarge, "64 MiB")
}

func TestTheSecretIsMadeOnceAndKeptPrivate(t *testing.T) {
	path := filepath.Join(t.TempDir(), "secret")
	first, again := must(web.LoadSecret(path))(t), must(web.LoadSecret(path))(t)
	if len(first) < web.MinSecret || !bytes.Equal(first, again) {
		t.Errorf("made %d bytes, and then read %d others", len(first), len(again))
	}
	if mode := must(os.Stat(path))(t).Mode(); runtime.GOOS != "windows" && mode != 0o600 {
		t.Errorf("its mode is %v", mode)
	}
	if _, err := web.New(newSite(t).coordinator, web.Options{}); err == nil {
		t.Error("a page was served with no secret")
	}
}
