// Package search learns the best CP-net that a table supports. Workers shortlist each attribute's
// parent sets; the best choice among them that makes no cycle is the net.
package search

import (
	"math/bits"
	"slices"

	"elicit/events"
	"elicit/internal/preference/acyclic"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// A Search learns one net from the whole table, and one without each fold.
type Search struct {
	data     *swaps.Data
	settings events.Settings
	// parents has each fold's choice, once the first jobs are done.
	parents [][]events.ParentSet
	// refining has the jobs that may improve on it.
	refining []events.Scoring
	extent   events.Structured
}

// New prepares a search.
func New(data *swaps.Data, settings events.Settings) *Search {
	return &Search{data: data, settings: settings}
}

// Learn returns the net and how far it was searched for, or nil while it waits for results.
func (s *Search) Learn(results func(call int, jobs []events.Scoring) []events.Scored) (*model.CPNet, events.Structured) {
	if s.parents == nil {
		scored := results(1, s.firstJobs())
		if scored == nil {
			return nil, s.extent
		}
		for fold := range s.data.TestFolds() + 1 {
			s.choose(fold, scored)
		}
	}
	if len(s.refining) > 0 {
		scored := results(2, s.refining)
		if scored == nil {
			return nil, s.extent
		}
		s.refine(scored)
	}
	// Growing a set can leave a parent that no swap needs, and so can counting a rated table's swaps by their weight.
	// Without such a parent the net is no longer the one that was searched for, so the claim is tested again.
	needed := swaps.Parallel(len(s.parents[0]), func(attribute int) events.ParentSet { return s.data.Needed(attribute, s.parents[0][attribute]) })
	if !slices.Equal(needed, s.parents[0]) && len(s.data.Missed(needed, s.extent, s.settings)) > 0 {
		s.extent = events.Structured{}
	}
	s.parents[0] = needed
	return s.Without(0), s.extent
}

// Without returns the net learned without a fold, once Learn has returned one.
func (s *Search) Without(fold int) *model.CPNet {
	return s.data.Fit(s.parents[fold], swaps.Without(fold))
}

func (s *Search) job(attribute int, among events.ParentSet, folds uint8) events.Scoring {
	most := s.settings.ParentBound(among.Len())
	return events.Scoring{Step: events.SearchSets, Attribute: attribute, Among: among, Most: most, BestFit: s.settings.BestFit, Folds: folds, Grow: true}
}

func (s *Search) firstJobs() []events.Scoring {
	jobs := make([]events.Scoring, len(s.data.Attributes))
	for attribute := range jobs {
		jobs[attribute] = s.job(attribute, events.Others(len(jobs), attribute), 1<<(s.data.TestFolds()+1)-1)
		jobs[attribute].Thorough = s.settings.BestFit || s.settings.MaxParents != nil
		jobs[attribute].Grow = !s.growsInOrder()
	}
	return jobs
}

// growsInOrder says that large sets are sought only among the attributes that the first choice
// puts earlier. A best fit wants every parent that it can have, and could use few of them otherwise.
func (s *Search) growsInOrder() bool { return s.settings.BestFit && !s.settings.AllowCycles }

func (s *Search) choose(fold int, scored []events.Scored) {
	lists := make([]events.Shortlist, len(scored))
	parents := make([]events.ParentSet, len(scored))
	extent := events.Structured{Exact: true, UpTo: len(scored)}
	for attribute, result := range scored {
		list := result.Shortlists[fold]
		lists[attribute], parents[attribute] = list, list.Sets[0]
		if !list.Exact {
			extent.Exact, extent.UpTo = false, min(extent.UpTo, list.UpTo)
		}
	}
	if !s.settings.AllowCycles {
		effort := acyclic.Effort{Exactly: 12, Restarts: 4, Seed: s.settings.Seed}
		if fold == 0 {
			effort.Exactly, effort.Restarts = 20, 40
		}
		var order []int
		var exact bool
		parents, order, exact = acyclic.Select(lists, effort)
		for place, attribute := range order {
			if before := events.SetOf(order[:place]...); s.growsInOrder() && !lists[attribute].Exact && place > lists[attribute].UpTo {
				s.refining = append(s.refining, s.job(attribute, before, 1<<fold))
			}
		}
		if !exact {
			extent = events.Structured{}
		}
	}
	if !s.settings.BestFit && gain(lists, parents) <= swaps.AnyArc*swaps.Nat && !s.flawless(parents, fold) {
		clear(parents)
	}
	if s.parents = append(s.parents, parents); fold == 0 {
		s.extent = extent
	}
}

// gain is how much more a choice scores than the net with no arcs.
func gain(lists []events.Shortlist, parents []events.ParentSet) (total int64) {
	for attribute, list := range lists {
		total += list.Scores[slices.Index(list.Sets, parents[attribute])] - list.Scores[len(list.Scores)-1]
	}
	return total
}

// flawless reports whether every swap agrees with a choice. Noise does not do that, even in a small table.
func (s *Search) flawless(parents []events.ParentSet, fold int) bool {
	for attribute, set := range parents {
		if all := s.data.Swaps(attribute, swaps.Without(fold)); s.data.Agreeing(attribute, set, all) < swaps.Total(all) {
			return false
		}
	}
	return true
}

// refine takes each better set that was found among the attributes that come earlier.
func (s *Search) refine(scored []events.Scored) {
	for i, job := range s.refining {
		fold := bits.TrailingZeros8(job.Folds)
		chosen, list := &s.parents[fold][job.Attribute], scored[i].Shortlists[0]
		if list.Scores[0] > s.data.Agreeing(job.Attribute, *chosen, s.data.Swaps(job.Attribute, swaps.Without(fold))) {
			*chosen = list.Sets[0]
		}
	}
	s.refining = nil
}
