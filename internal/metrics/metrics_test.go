package metrics_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"elicit/internal/metrics"
)

func scrape(t *testing.T, set *metrics.Set) string {
	t.Helper()
	response := httptest.NewRecorder()
	set.Handler().ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	if response.Code != http.StatusOK {
		t.Fatal(response.Body)
	}
	return response.Body.String()
}

func TestEveryNameHasThePrefix(t *testing.T) {
	page := scrape(t, metrics.New())
	for line := range strings.Lines(page) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "elicit_") {
			t.Errorf("unprefixed: %s", line)
		}
	}
	if !strings.Contains(page, `elicit_answers_total{answer="no"} 0`) {
		t.Error("counters do not start at zero")
	}
}

func TestSessionSeriesAreBoundedAndGoWithTheirSession(t *testing.T) {
	set := metrics.New()
	var forgets []func()
	for i := range metrics.MaxSessions + 5 {
		forgets = append(forgets, set.Sessions.Watch(fmt.Sprintf("ward \"%d\"", i), func() metrics.Reading { return metrics.Reading{Queued: 3} }))
	}
	page := scrape(t, set)
	if n := strings.Count(page, "elicit_queue_depth{"); n != metrics.MaxSessions {
		t.Errorf("%d series, want %d", n, metrics.MaxSessions)
	}
	if want := fmt.Sprintf("elicit_sessions_active %d\n", len(forgets)); !strings.Contains(page, want) {
		t.Errorf("no %q", want)
	}
	for _, forget := range forgets {
		forget()
	}
	if strings.Contains(scrape(t, set), "session=") {
		t.Error("series outlived their sessions")
	}
}
