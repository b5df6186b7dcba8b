package search

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"

	"elicit/events"
	"elicit/internal/preference/acyclic"
	"elicit/internal/preference/swaps"
)

const (
	// longestShortlist bounds a result that guards against overfitting. Nearly always its first set is chosen.
	longestShortlist = 128
	beamWidth        = 4
)

// Score does a worker's part: it shortlists the parent sets of one attribute, in each fold of the job.
func Score(data *swaps.Data, job events.Scoring) []events.Shortlist {
	var lists []events.Shortlist
	// A fold tries every set as large as the whole table proved to need. A best fit may need nearly
	// all the attributes, and then its folds keep to their budget.
	depth := 0
	for fold := range swaps.Folds + 1 {
		if job.Folds>>fold&1 == 0 {
			continue
		}
		f := newFamily(data, job.Attribute, fold, job.BestFit)
		list := f.shortlist(job, f.budget(job.Thorough && fold == 0), depth)
		if needed := list.Sets[0].Len(); fold == 0 && (!job.BestFit || 2*needed < job.Among.Len()) {
			depth = min(max(2, needed), list.UpTo)
		}
		if !job.BestFit {
			trim(&list, longestShortlist)
		} else if fold > 0 {
			trim(&list, mostBestFitParts)
		}
		lists = append(lists, list)
	}
	return lists
}

// shortlist tries every set up to a size: upTo, or if that is 0 the largest within the budget.
func (f *family) shortlist(job events.Scoring, b budget, upTo int) events.Shortlist {
	among := slices.DeleteFunc(slices.Collect(job.Among.All), func(a int) bool { return len(f.data.Attributes[a].Values) < 2 })
	most := min(job.Most, len(among), f.useful())
	if upTo = min(upTo, most); upTo == 0 {
		upTo = f.affordable(among, most, b)
	}
	if upTo > 0 {
		if blocks, _ := f.plan(among, upTo); blocks != nil {
			f.sweep(blocks, upTo)
		} else {
			f.tryEach(0, among, upTo)
		}
	}
	if job.Grow && upTo < most {
		f.grow(among, upTo, most)
	}
	list := acyclic.Shortlist(f.scores)
	list.UpTo, list.Exact = upTo, upTo == most
	if !f.ranker.Exact() {
		list.UpTo, list.Exact = 0, false
	}
	return list
}

// trim keeps the best sets, and the empty one.
func trim(list *events.Shortlist, keep int) {
	if last := len(list.Sets) - 1; last > keep {
		list.Sets, list.Scores, list.Trimmed = slices.Delete(list.Sets, keep, last), slices.Delete(list.Scores, keep, last), true
	}
}

// tryEach tries every way to add up to so many candidates to a set.
func (f *family) tryEach(set events.ParentSet, among []int, upTo int) {
	f.extend(set, among)
	for i := 0; upTo > 1 && i+1 < len(among); i++ {
		f.tryEach(set|events.SetOf(among[i]), among[i+1:], upTo-1)
	}
}

// try scores one set, unless a net could not number its contexts.
func (f *family) try(set events.ParentSet) bool {
	parents := slices.Collect(set.All)
	_, ok := f.data.Attributes.Contexts(parents)
	if ok {
		f.record(set, f.fit(parents))
	}
	return ok
}

// grow adds one parent at a time to the best few sets, for as long as the largest is also the best.
func (f *family) grow(among []int, size, most int) {
	if f.bestFit && most == len(among) && f.try(events.SetOf(among...)) {
		return // No subset fits better.
	}
	for ; size < most; size++ {
		beam := f.beam(size)
		if beam == nil {
			return
		}
		for _, set := range beam {
			f.extend(set, among)
		}
	}
}

// beam returns the best few sets of a size, or none if a smaller set does as well.
func (f *family) beam(size int) []events.ParentSet {
	var beam []events.ParentSet
	smaller := f.floor
	for set, score := range f.scores {
		if set.Len() < size {
			smaller = max(smaller, score)
		} else if len(beam) < beamWidth || score >= f.scores[beam[beamWidth-1]] {
			beam = append(beam, set)
			slices.SortFunc(beam, func(a, b events.ParentSet) int {
				return cmp.Or(cmp.Compare(f.scores[b], f.scores[a]), cmp.Compare(a, b))
			})
			beam = beam[:min(len(beam), beamWidth)]
		}
	}
	if len(beam) == 0 || f.scores[beam[0]] <= smaller {
		return nil
	}
	return beam
}

// Check refuses a result that cannot be a job's.
func Check(data *swaps.Data, job events.Scoring, lists []events.Shortlist) error {
	if len(lists) != bits.OnesCount8(job.Folds) {
		return errors.New("it does not have one shortlist for each fold")
	}
	for _, list := range lists {
		if len(list.Sets) != len(list.Scores) || len(list.Sets) == 0 || list.Trimmed && len(list.Sets) < 2 || len(list.Sets) > acyclic.MaxSets || list.Sets[len(list.Sets)-1] != 0 {
			return errors.New("a shortlist does not have a score for each set, and the empty set last")
		}
		for i, set := range list.Sets {
			_, numbered := data.Attributes.Contexts(slices.Collect((set & job.Among).All))
			if !set.Within(job.Among) || set.Len() > job.Most || !numbered || i > 0 && list.Scores[i] > list.Scores[i-1] {
				return errors.New("a shortlist is out of order, or has a set that the job did not allow")
			}
		}
	}
	return nil
}
