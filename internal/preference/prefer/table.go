package prefer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"elicit/events"
	"elicit/internal/preference/conjoint"
	"elicit/internal/preference/labernia"
	"elicit/internal/preference/search"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
	"elicit/internal/session/learning"
	"elicit/model"
)

// A method learns from a table. It is a function of the table, the settings and its jobs' results,
// so after a resumption a new one finds its way back through the results in the log.
type method interface {
	// Learn returns the net and how far it was searched for. It returns no net if results,
	// which gives all of a call's results or none, gave none.
	Learn(results func(call int, jobs []events.Scoring) []events.Scored) (*model.CPNet, events.Structured)
	// Without returns the net learned without a fold, once Learn has returned one. Several may be asked for at once.
	Without(fold int) *model.CPNet
}

// A tableLearner hands out a method's jobs, and records its conclusions.
type tableLearner struct {
	ledger *events.Ledger
	stored swaps.Stored
	// method is nil until the table is whole, and where the rules are read off utilities.
	method method
	// net is nil until the method has learned one.
	net       *model.CPNet
	structure events.Structured

	jobs []events.Scoring
	// results has an entry for each job requested, which is nil until the job is done.
	results  map[events.Scoring]*events.Scored
	progress learning.Progress
}

func newTableLearner(ledger *events.Ledger) *tableLearner {
	return &tableLearner{ledger: ledger, results: map[events.Scoring]*events.Scored{}}
}

func (l *tableLearner) Progress() learning.Progress { return l.progress }

func (l *tableLearner) Apply(event events.Event) error {
	switch e := event.(type) {
	case events.DataStored:
		return l.stored.Add(l.ledger.Start.Table, e)
	case events.Resumed:
		l.method, l.net = nil, nil
	case events.ScoringRequested:
		if _, repeated := l.results[e.Scoring]; repeated || int(e.Job) != len(l.jobs)+1 {
			return fmt.Errorf("job %d is out of turn, or repeats an earlier one", e.Job)
		}
		l.jobs, l.results[e.Scoring] = append(l.jobs, e.Scoring), nil
	case events.Scored:
		if err := l.check(e); err != nil {
			return fmt.Errorf("refuse the result of job %d: %w", e.Job, err)
		}
		l.results[l.jobs[e.Job-1]] = &e
	}
	return nil
}

func (l *tableLearner) check(result events.Scored) error {
	if result.Job < 1 || int(result.Job) > len(l.jobs) || l.results[l.jobs[result.Job-1]] != nil || l.stored.Data == nil {
		return errors.New("it is not open")
	}
	job := l.jobs[result.Job-1]
	switch job.Step {
	case events.SearchParent:
		return labernia.Check(job, result.Splits)
	case events.FitFold, events.FitPeople:
		return conjoint.Check(job, result)
	}
	return search.Check(l.stored.Data, job, result.Shortlists)
}

func (l *tableLearner) Advance(ctx context.Context, room int, emit learning.Emit) error {
	if l.ledger.End != nil {
		return nil
	}
	data, settings := l.stored.Data, l.ledger.Start.Settings
	if data == nil {
		return errors.New("the log does not hold the whole of its table")
	}
	if l.method == nil && settings.Algorithm != Utility {
		if err := Suits(data, settings); err != nil {
			return err
		}
		if l.method = search.New(data, settings); settings.Algorithm == Labernia {
			l.method = labernia.New(data, settings)
		}
	}
	if l.method != nil && l.net == nil {
		l.net, l.structure = l.method.Learn(func(call int, jobs []events.Scoring) []events.Scored {
			return l.request(events.ScoringRequested{Call: call}, jobs, room, emit)
		})
		if l.net == nil {
			return nil
		}
	}
	var weighed *events.Fit
	if given := l.firstFit(); given != nil {
		weighed = conjoint.Learn(data, settings, given, func(jobs []events.Scoring, fit *events.Fit) []events.Scored {
			return l.request(events.ScoringRequested{Call: 1, Fit: fit}, jobs, room, emit)
		})
		if weighed == nil {
			return nil
		}
	}
	if l.net != nil {
		validation := data.CrossValidate(l.method.Without)
		if err := ctx.Err(); err != nil {
			return err
		}
		l.structure.Arcs = swaps.Arcs(l.net)
		emit(l.structure)
		l.progress = learning.Progress{Arcs: l.net.Arcs(), Agreement: data.State(l.net, emit).Share()}
		emit(validation)
	}
	if weighed != nil {
		emit(events.Weighed{Fit: *weighed})
	}
	emit(events.Ended{Status: events.Converged})
	return nil
}

// firstFit is what the strengths start from, or nil if the net gets none. Beside a net from swaps they have its arcs and
// every curve, and come from a sample of a rated table, so that they add little to the time.
func (l *tableLearner) firstFit() *events.Fit {
	const mostRows = 100_000
	data, s := l.stored.Data, l.ledger.Start.Settings
	if s.Algorithm == Utility {
		return &events.Fit{Pairs: utility.MostPairs}
	}
	if s.Algorithm != Search || s.BestFit || s.AllowCycles || data.Reading.Layout != swaps.RatedRows || data.Rows() > mostRows ||
		slices.ContainsFunc(data.Attributes, func(a model.Attribute) bool { return len(a.Values) > swaps.ExactValues }) {
		return nil
	}
	fit := &events.Fit{Pairs: utility.FewestPairs}
	for child, table := range l.net.Tables {
		fit.Terms = append(fit.Terms, events.Term{Child: child, Parent: utility.None, Bent: child})
		for _, parent := range table.Parents {
			fit.Terms = append(fit.Terms, events.Term{Child: child, Parent: parent, Bent: utility.None})
		}
	}
	return fit
}

// request returns the results of the jobs if all are done. Otherwise it emits those that there is room for.
func (l *tableLearner) request(call events.ScoringRequested, jobs []events.Scoring, room int, emit learning.Emit) []events.Scored {
	var done []events.Scored
	for _, job := range jobs {
		switch result, requested := l.results[job]; {
		case result != nil:
			done = append(done, *result)
		case !requested && room > 0:
			room--
			call.Job, call.Scoring = events.JobID(len(l.jobs)+1), job
			emit(call)
		}
	}
	if l.progress.Remaining = len(jobs) - len(done); l.progress.Remaining > 0 {
		return nil
	}
	return done
}
