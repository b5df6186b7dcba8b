package web_test

import (
	"net/http"
	"strings"
	"testing"

	"elicit/coordinator"
	"elicit/internal/broker"
	"elicit/internal/testkit/brokertest"
)

func TestEitherOfTwoServersTakesAnAnswer(t *testing.T) {
	shared := broker.Options{Data: t.TempDir()}
	first := newSiteOn(t, brokertest.With(t, shared), coordinator.Options{})
	second := newSiteOn(t, brokertest.With(t, shared), coordinator.Options{})
	ada := first.startProblem(t, "ward").join("Ada")
	elsewhere := &visitor{t, ada.client, strings.Replace(ada.link, first.url, second.url, 1)}
	id := ""
	for range 2 {
		id, _ = ada.next(id)
		elsewhere.post("answer", "question", id, "verdict", "skip").expect(t, http.StatusSeeOther, "")
		if answers := ada.entry(id).Answers; len(answers) != 1 || answers[0].Source != "Ada" {
			t.Fatalf("the log has %+v for %s", answers, id)
		}
	}
}
