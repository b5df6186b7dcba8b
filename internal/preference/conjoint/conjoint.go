// Package conjoint learns utilities from choices, rankings and ratings. One job fits the whole table, and one the table
// without each fold of cross-validation, terms and population included. Further jobs then fit the people, a batch each.
package conjoint

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
)

// batch is how many people one job fits.
const batch = 128

// Learn returns the strengths, or nil while it waits for results, which gives all of a call's results or none.
// It makes about as many pairs of ratings or rankings as the given fit says. Beside a net that another algorithm has
// learned and cross-validated, it only weighs that fit's terms.
func Learn(data *swaps.Data, settings events.Settings, given *events.Fit, results func([]events.Scoring, *events.Fit) []events.Scored) *events.Fit {
	job := events.Scoring{Step: events.FitFold, Most: settings.ParentBound(len(data.Attributes)), Grow: settings.Algorithm == events.FitUtility, Folds: 1}
	jobs := []events.Scoring{job}
	for job.Grow && len(jobs) <= swaps.Folds {
		job.Folds <<= 1
		jobs = append(jobs, job)
	}
	folds := results(jobs, given)
	if folds == nil {
		return nil
	}
	jobs = nil
	for first := 0; first < len(data.People); first += batch {
		jobs = append(jobs, events.Scoring{Step: events.FitPeople, First: first, People: min(batch, len(data.People)-first)})
	}
	if jobs != nil && results(jobs, folds[0].Fit) == nil {
		return nil
	}
	return folds[0].Fit
}

// Score does a worker's part.
func Score(data *swaps.Data, job events.ScoringRequested) (result events.Scored, err error) {
	switch result.Job = job.Job; {
	case job.Fit == nil:
		err = fmt.Errorf("job %d has no fit to start from", job.Job)
	case job.Step == events.FitPeople:
		result.People, err = fitPeople(data, job)
	default:
		result.Fit, err = fitFold(data, job)
	}
	return result, err
}

func fitPeople(data *swaps.Data, job events.ScoringRequested) (fits []events.PersonFit, err error) {
	if job.First < 0 || job.People < 0 || job.People > len(data.People)-job.First {
		return nil, fmt.Errorf("job %d does not fit the table's %d people", job.Job, len(data.People))
	}
	estimate, err := utility.NewSpace(data).Estimate(*job.Fit)
	if err != nil {
		return nil, err
	}
	panel := estimate.Panel(swaps.Of(data.Choices(swaps.Whole, job.Fit.Pairs), job.First, job.People))
	people, err := panel.Posteriors(panel.People[job.First:][:job.People], job.Fit.Population, nil, utility.Exactly)
	for i, person := range people {
		for j, weight := range person.Mean {
			person.Mean[j] = math.Round(weight*1e5) / 1e5 // Further digits would only lengthen the log.
		}
		fits = append(fits, events.PersonFit{Person: job.First + i, Weights: person.Mean})
	}
	return fits, err
}

// Check refuses a result that cannot be a job's.
func Check(job events.Scoring, result events.Scored) error {
	if fit := result.Fit; len(result.People) != job.People || (fit != nil) != (job.Step == events.FitFold) || fit != nil && fit.Without != bits.TrailingZeros8(job.Folds) {
		return errors.New("it does not have the fit that was asked for")
	}
	return nil
}
