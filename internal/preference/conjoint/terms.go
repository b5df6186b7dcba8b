package conjoint

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"elicit/events"
	"elicit/internal/preference/swaps"
	"elicit/internal/preference/utility"
)

// A term is kept if it raises the log-likelihood of held-out choices by so many nats. An arc is one of many that
// noise could favour, so it must also pay for being named among them.
const (
	bendNats = 2
	arcNats  = 3
)

// Bounds on the search for terms.
const (
	mostRefusals = 4
	mostTerms    = 40
	// Terms are chosen on at most so many choices, and then weighed on all.
	mostChoices = 12_000
	// rough is near enough to the mode, in nats, to compare models.
	rough = 0.02
	// firstScale is the weakly informative prior of Gelman et al. for logistic regression.
	firstScale = 2.5
)

// A selection adds terms to a model, one at a time.
type selection struct {
	data *swaps.Data
	// choices are those of the training folds. Each split leaves one of those out, and holds it.
	choices []swaps.Choice
	splits  [][2][]swaps.Choice
	scale   float64
	bound   int
}

// A candidate is a model that has been fitted.
type candidate struct {
	utility.Estimate
	observe      utility.Observer
	observations utility.Observations
	step         utility.Step
	// heldOut is 0 until it is needed.
	heldOut float64
}

// thin keeps about so many items. They are spread by the golden ratio, which no period in a table can fall in step with.
func thin[T any](items []T, most int) (kept []T) {
	for i, item := range items {
		if _, turn := math.Modf(float64(i) * math.Phi); turn*float64(len(items)) < float64(most) {
			kept = append(kept, item)
		}
	}
	return kept
}

// fitFold chooses the terms that the table supports without a fold, weighs them for everybody together, and then fits the population.
func fitFold(data *swaps.Data, job events.ScoringRequested) (*events.Fit, error) {
	fit := &events.Fit{Without: bits.TrailingZeros8(job.Folds), Pairs: job.Fit.Pairs}
	sample := func(part swaps.Part) []swaps.Choice { return thin(data.Choices(part, fit.Pairs), mostChoices) }
	training := swaps.Without(fit.Without)
	design, err := utility.NewSpace(data).Design()
	if err != nil {
		return nil, err
	}
	for _, term := range job.Fit.Terms {
		design = cmp.Or(design.With(term), design)
	}
	s, best := &selection{data: data, scale: firstScale, bound: job.Most}, &candidate{Estimate: utility.Estimate{Design: design}}
	if job.Grow {
		s.choices = sample(training)
		for fold := 1; fold <= swaps.Folds; fold++ {
			if only := swaps.Only(fold); fold != fit.Without {
				s.splits = append(s.splits, [2][]swaps.Choice{sample(training &^ only), sample(only)})
			}
		}
		best = s.addTerms(s.rescale(s.fit(design, nil)))
	}
	s.choices = data.Choices(training, fit.Pairs)
	if best, err = s.finish(best.Design, best.Weights, job.Grow); err != nil {
		return nil, err
	}
	if fit.Terms, fit.Scale, fit.Weights = best.Terms, s.scale, best.Weights; len(data.People) > 0 {
		fit.Population, err = fitPopulation(best.Panel(s.choices))
	}
	return fit, err
}

// finish weighs a design exactly. If it may, it drops the terms that later ones have made needless.
func (s *selection) finish(design *utility.Design, start []float64, prune bool) (c *candidate, err error) {
	c = s.rescale(s.fit(design, start))
	c.Weights, c.step = c.observations.Mode(utility.Prior(c.Size, s.scale), c.Weights, utility.Tolerance/1000)
	if c.Covariance, err = utility.Inverse(c.step.Precision); err != nil || !prune {
		return c, err
	}
	needless := c.Unearned(s.choices, s.scale, utility.LeastNats+0.1) // The audit's rounding may differ.
	if needless < 0 {
		return c, nil
	}
	if design, err = c.Space.Design(slices.Delete(slices.Clone(c.Terms), needless, needless+1)...); err != nil {
		return nil, err
	}
	return s.finish(design, nil, prune)
}

func (s *selection) fit(design *utility.Design, start []float64) *candidate {
	c := &candidate{Estimate: utility.Estimate{Design: design}, observe: design.Observer(s.data)}
	c.observations = c.observe(s.choices)
	c.Weights, c.step = c.observations.Mode(utility.Prior(c.Size, s.scale), start, rough)
	return c
}

// rescale sets the prior's scale to the size of the weights that the choices determine (MacKay's update).
func (s *selection) rescale(c *candidate) *candidate {
	for range 8 {
		covariance, err := utility.Inverse(c.step.Precision)
		if err != nil {
			break
		}
		determined := 1e-9
		for i := range c.Size {
			determined += 1 - covariance[i*c.Size+i]/(s.scale*s.scale)
		}
		scale := min(max(floats.Norm(c.Weights, 2)/math.Sqrt(determined), utility.LeastScale), utility.MostScale)
		if math.Abs(scale/s.scale-1) < 0.15 {
			break
		}
		s.scale = scale
		c.Weights, c.step = c.observations.Mode(utility.Prior(c.Size, s.scale), c.Weights, rough)
	}
	return c
}

// heldOut is the log-likelihood of each split's held choices. Its weights are near the candidate's, and one Newton step finds them.
func (s *selection) heldOut(c *candidate) float64 {
	if c.heldOut == 0 {
		for _, split := range s.splits {
			weights := c.observe(split[0]).Step(utility.Prior(c.Size, s.scale), c.Weights).Direction
			floats.Add(weights, c.Weights)
			c.heldOut += c.observe(split[1]).LogLikelihood(weights)
		}
	}
	return c.heldOut
}

// addTerms tries each number's curve and its values one by one, and then the most promising arc again and again, until several in a row have failed.
func (s *selection) addTerms(best *candidate) *candidate {
	for attribute := range best.Attributes {
		best = cmp.Or(s.try(best, events.Term{Child: attribute, Parent: utility.None, Bent: attribute}, bendNats), best)
		best = cmp.Or(s.try(best, events.Term{Child: attribute, Parent: utility.None, Bent: utility.None}, arcNats), best)
	}
	tried := map[events.Term]bool{}
	var promises []utility.Promise
	for refusals := 0; s.bound > 0 && refusals < mostRefusals && len(best.Terms) < mostTerms; {
		if refusals == 0 {
			promises = best.Screen(best.observations, best.Weights)
			slices.SortStableFunc(promises, func(a, b utility.Promise) int { return cmp.Compare(b.Gain, a.Gain) })
		}
		next := slices.IndexFunc(promises, func(p utility.Promise) bool { return !tried[p.Term] })
		if next < 0 {
			break
		}
		tried[promises[next].Term], refusals = true, refusals+1
		if wider := s.try(best, promises[next].Term, arcNats+math.Log(float64(len(promises)))); wider != nil {
			best, refusals = wider, 0
		}
	}
	return best
}

// try returns the model with one more term, or nil if it does not earn so many nats.
func (s *selection) try(base *candidate, term events.Term, nats float64) *candidate {
	designs := s.directions(base, term)
	if designs == nil {
		return nil
	}
	wider := s.fit(designs[0], base.Weights)
	if wider.step.LogPosterior-base.step.LogPosterior < nats || s.heldOut(wider)-s.heldOut(base) < nats {
		return nil
	}
	// The choices cannot tell which way an arc runs. The net says the most if its child is the one whose order changes.
	if len(designs) > 1 && claims(designs[1], wider.Weights) > claims(designs[0], wider.Weights) {
		wider.Design = designs[1]
	}
	return wider
}

// directions lists the ways to add a term within the bound and with no cycle. A number makes the more readable child, and else the later column.
func (s *selection) directions(base *candidate, term events.Term) (designs []*utility.Design) {
	terms := []events.Term{term}
	if term.Parent != utility.None {
		terms = append(terms, events.Term{Child: term.Parent, Parent: term.Child, Bent: term.Bent})
		if numbers, _ := base.Attributes[term.Parent].Numbers(); len(numbers) > max(2, len(base.Attributes[term.Child].Values)) {
			slices.Reverse(terms)
		}
	}
	for _, t := range terms {
		if design := base.With(t); design != nil && len(design.Unruled().Tables[t.Child].Parents) <= s.bound {
			designs = append(designs, design)
		}
	}
	return designs
}

// claims counts the attributes of a design's last term whose every rule holds whatever their children are.
func claims(design *utility.Design, weights []float64) (whole int) {
	net := utility.Estimate{Design: design, Weights: weights, Covariance: make([]float64, design.Size*design.Size)}.Net(0)
	last := design.Terms[len(design.Terms)-1]
	for _, attribute := range []int{last.Child, last.Parent} {
		if table := net.Tables[attribute]; table.Partial == nil && len(table.Rules) == len(net.Strengths[attribute].Utilities) {
			whole++
		}
	}
	return whole
}
