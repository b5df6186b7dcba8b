// Package conjoint learns utilities from choices, rankings and ratings. One job fits the whole table, and one each
// fold of cross-validation, terms and population included. Further jobs then fit the people, a batch each.
package conjoint

import (
	"errors"
	"fmt"
	"math"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
)

// batch is how many people one job fits.
const batch = 128

// Learn returns the strengths, or nil while it waits for results, which gives all of a call's results or none.
// It makes about as many pairs of ratings or rankings as the given fit says. Beside a net that another algorithm has
// learned and cross-validated, it only weighs that fit's terms.
func Learn(data *swaps.Data, settings events.Settings, given *events.Fit, results func([]events.Scoring, *events.Fit) []events.Scored) *events.Weighed {
	job := events.Scoring{Step: events.FitFold, Most: len(data.Attributes), Grow: settings.Algorithm == events.FitUtility, Folds: 1}
	if settings.MaxParents != nil {
		job.Most = *settings.MaxParents
	}
	jobs := []events.Scoring{job}
	for job.Grow && len(jobs) <= swaps.Folds {
		job.Folds <<= 1
		jobs = append(jobs, job)
	}
	folds := results(jobs, given)
	if folds == nil {
		return nil
	}
	weighed := &events.Weighed{Fit: *folds[0].Fit}
	for _, fold := range folds[1:] {
		weighed.HeldOut = weighed.HeldOut.Plus(*fold.HeldOut)
	}
	jobs = nil
	for first := 0; first < len(data.People); first += batch {
		jobs = append(jobs, events.Scoring{Step: events.FitPeople, First: first, People: min(batch, len(data.People)-first)})
	}
	if jobs != nil && results(jobs, folds[0].Fit) == nil {
		return nil
	}
	return weighed
}

// Score does a worker's part.
func Score(data *swaps.Data, job events.ScoringRequested) (result events.Scored, err error) {
	if job.Fit == nil {
		return result, fmt.Errorf("job %d has no fit to start from", job.Job)
	}
	if result.Job = job.Job; job.Step == events.FitPeople {
		result.People, err = fitPeople(data, job)
		return result, err
	}
	held := swaps.FoldSet(job.Folds>>1) & swaps.AllFolds
	pooled, scale, err := fitPooled(data, swaps.AllFolds&^held, job)
	if err != nil {
		return result, err
	}
	fit := &events.Fit{Terms: pooled.Terms, Pairs: job.Fit.Pairs, Scale: scale, Weights: pooled.weights}
	var personal [][]float64
	if len(data.People) > 0 {
		panel := utility.Estimate{Design: pooled.Design, Weights: fit.Weights}.Panel(data.Choices(swaps.AllFolds&^held, job.Fit.Pairs))
		var people []utility.Posterior
		if fit.Population, people, err = fitPopulation(panel); err != nil {
			return result, err
		}
		for _, p := range people {
			personal = append(personal, panel.Whole(p.Mean))
		}
	}
	if held == 0 {
		result.Fit = fit
		return result, nil
	}
	heldOut := pooled.Observe(data, data.Choices(held, job.Fit.Pairs))
	result.HeldOut = &events.Prediction{}
	result.HeldOut.Pooled, result.HeldOut.Chance = heldOut.Judge(func(int32) []float64 { return fit.Weights })
	if personal != nil {
		result.HeldOut.Personal, _ = heldOut.Judge(func(person int32) []float64 { return personal[person] })
	}
	return result, nil
}

func fitPeople(data *swaps.Data, job events.ScoringRequested) ([]events.PersonFit, error) {
	if job.First < 0 || job.People < 0 || job.People > len(data.People)-job.First {
		return nil, fmt.Errorf("job %d does not fit the table's %d people", job.Job, len(data.People))
	}
	estimate, err := utility.NewSpace(data).Estimate(*job.Fit)
	if err != nil {
		return nil, err
	}
	panel := estimate.Panel(swaps.Of(data.Choices(swaps.AllFolds, job.Fit.Pairs), job.First, job.People))
	prior, err := panel.Prior(job.Fit.Population)
	var fits []events.PersonFit
	for person := job.First; err == nil && person < job.First+job.People; person++ {
		var posterior utility.Posterior
		posterior, err = panel.People[person].Posterior(prior, nil, utility.Exactly)
		for i, weight := range posterior.Mean {
			posterior.Mean[i] = math.Round(weight*1e5) / 1e5 // Further digits would only lengthen the log.
		}
		fits = append(fits, events.PersonFit{Person: person, Weights: posterior.Mean})
	}
	return fits, err
}

// Check refuses a result that cannot be a job's.
func Check(job events.Scoring, result events.Scored) error {
	whole := job.Step == events.FitFold && job.Folds == 1
	if len(result.People) != job.People || whole != (result.Fit != nil) || (job.Step == events.FitFold && !whole) != (result.HeldOut != nil) {
		return errors.New("it does not have the fit that was asked for")
	}
	return nil
}
