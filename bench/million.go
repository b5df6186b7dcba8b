//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"elicit/events"
	"elicit/model"
)

// million measures the commands that must not hold a whole log in memory.
func (b *bench) million() *table {
	const megabytes = 500
	t := newTable(1, "Command", "Seconds", "Peak MB")
	data, log := b.folder(), b.cliqueLog(817)
	for _, args := range [][]string{{"import", log}, {"recover"}} {
		r := b.exec(data, args...)
		if r.Exit != 0 {
			b.fail(fmt.Errorf("%s exits with %d on a million events", args[0], r.Exit))
		}
		t.add(args[0], number(r.Seconds), b.atMost(r.Megabytes, megabytes))
	}
	return t
}

// cliqueLog writes the log of learning a clique, three events for each pair, far sooner than a session would.
func (b *bench) cliqueLog(variables int) string {
	in := clique(variables)
	session := []events.Event{events.Started{
		Format: events.Format, Session: in.Name, Subject: events.Constraints, Settings: events.Settings{Algorithm: "guided"},
		Problem: &model.ProblemSpec{Variables: in.Variables, Language: in.Language},
	}}
	one := func(i int) model.NamedValue {
		return model.NamedValue{Variable: fmt.Sprintf("x[%d]", i), Value: model.Literal{Number: 1}}
	}
	var id events.QuestionID
	for j := range variables {
		for i := range j {
			id++
			session = append(session,
				events.Asked{Question: events.Question{ID: id, Form: events.Assignment, Values: model.Values{one(i), one(j)}}},
				events.Answered{Question: id, Verdict: events.No, Source: "bench"},
				events.Learned{Constraint: in.Target[id-1], Because: []events.QuestionID{id}})
		}
	}
	file, err := os.Create(filepath.Join(b.folder(), "log.jsonl"))
	if b.fail(err); err != nil {
		return ""
	}
	b.fail(events.Write(file, func(yield func(events.Record, error) bool) {
		var chain events.Chain
		for _, e := range session {
			if !yield(chain.Seal(time.Now(), e)) {
				return
			}
		}
	}))
	b.fail(file.Close())
	return file.Name()
}
