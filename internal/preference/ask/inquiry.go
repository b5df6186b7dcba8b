package ask

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/internal/preference/acyclic"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// An answer is a duel that was won, lost or, with neither, skipped.
type answer struct {
	swaps.Duel
	outcome model.Outcome
	// shared has, for each answer, the attributes on which its outcome equals this one.
	shared []events.ParentSet
}

func (a answer) skipped() bool { return a.Wins+a.Losses == 0 }

// A rival is a parent set, and how many answers its best table contradicts.
type rival struct {
	set  events.ParentSet
	cost int
}

// An inquiry is all that concerns one attribute.
type inquiry struct {
	attributes model.Attributes
	attribute  int
	asked      []events.QuestionID
	// setAside has the questions that kept failing.
	setAside []events.QuestionID
	// stale says that what follows may not reflect the ledger.
	stale bool

	settings events.Settings
	answers  []answer
	// stated counts the answers that are not skips.
	stated int
	// lead is the margin of answers that settles a rule, and parentLead the one that rules out fewer parents.
	lead, parentLead int
	// bySize has the parent sets of each size. Their costs are lower bounds, since answers only add to them.
	bySize [][]rival
	// horizon is the most parents considered.
	horizon int
	leader  events.ParentSet
	cost    int
	// rivals has the leader, then the sets that are not yet ruled out.
	rivals []rival
	// fallbacks has the leader and its subsets.
	fallbacks events.Shortlist
	// unfit says that more answers contradict the leader than noise explains.
	unfit bool
	// next is nil when there is nothing more to ask.
	next *swaps.Comparison

	ranker swaps.Ranker
	duels  []swaps.Duel
	seen   []bool
}

// forget discards the bounds on costs, which a withdrawal can lower.
func (in *inquiry) forget() { in.stale, in.bySize = true, nil }

func (in *inquiry) update(ledger *events.Ledger, interview *swaps.Interview) {
	if !in.stale {
		return
	}
	in.stale, in.settings = false, ledger.Start.Settings
	in.lead, in.parentLead = leadFor(ruleOdds, in.settings.Noise), leadFor(parentOdds, in.settings.Noise)
	in.collect(ledger, interview)
	last := min(lastHorizon, reach(in.attributes, in.attribute))
	in.horizon = min(firstHorizon, last)
	if bound := in.settings.MaxParents; bound != nil {
		last = min(*bound, len(in.attributes)-1)
		in.horizon = last
	}
	for in.elect(); in.horizon < last && (in.unfit || in.leader.Len() == in.horizon); in.elect() {
		in.horizon++
	}
	scores := map[events.ParentSet]int64{}
	for set := in.leader; set != 0; {
		set = (set - 1) & in.leader
		scores[set] = int64(-2 * in.dissent(set))
	}
	scores[in.leader] = int64(1 - 2*in.cost) // It may owe a parent to skips alone, and must still beat its subsets.
	in.fallbacks, in.next = acyclic.Shortlist(scores), nil
	if !in.unfit {
		in.next = in.choose()
	}
}

// collect reads the standing answers. A question that kept failing counts as skipped.
func (in *inquiry) collect(ledger *events.Ledger, interview *swaps.Interview) {
	in.answers, in.stated = in.answers[:0], 0
	for _, id := range in.asked {
		c := interview.Asked[id-1]
		first, second := uint16(c.First[in.attribute]), uint16(c.Second[in.attribute])
		a := answer{Duel: swaps.Duel{A: min(first, second), B: max(first, second)}, outcome: c.First}
		switch verdict := ledger.Entry(id).Verdict(); {
		case verdict == events.Skip || verdict == "" && slices.Contains(in.setAside, id):
		case verdict == "":
			continue
		case (verdict == events.First) == (first < second):
			a.Wins, in.stated = 1, in.stated+1
		default:
			a.Losses, in.stated = 1, in.stated+1
		}
		in.answers = append(in.answers, a)
	}
	for i := range in.answers {
		in.answers[i].shared = in.sharedWith(in.answers[i].outcome, nil)
	}
}

// sharedWith appends, for each answer, the attributes on which its outcome equals this one.
// An answer is in the outcome's context under a parent set if the set is within them.
func (in *inquiry) sharedWith(outcome model.Outcome, shared []events.ParentSet) []events.ParentSet {
	for _, a := range in.answers {
		var set events.ParentSet
		for attribute, value := range a.outcome {
			if value == outcome[attribute] {
				set |= 1 << attribute
			}
		}
		shared = append(shared, set)
	}
	return shared
}

// elect finds the leader and its rivals within the horizon.
func (in *inquiry) elect() {
	in.rivals, in.cost = in.rivals[:0], len(in.answers)
	for size := range in.horizon + 1 {
		sets := in.setsOf(size)
		for i := range sets {
			if sets[i].cost < in.cost+in.parentLead {
				sets[i].cost = in.dissent(sets[i].set)
				in.rivals, in.cost = append(in.rivals, sets[i]), min(in.cost, sets[i].cost)
			}
		}
	}
	slices.SortStableFunc(in.rivals, func(a, b rival) int { return cmp.Compare(a.cost, b.cost) })
	// Among equals, the leader is the smallest set that best keeps the skips in contexts of their own.
	leader, fewest := 0, in.ruledSkips(in.rivals[0].set)
	for i := 1; i < len(in.rivals) && in.rivals[i].cost == in.cost && fewest > 0; i++ {
		if ruled := in.ruledSkips(in.rivals[i].set); ruled < fewest {
			leader, fewest = i, ruled
		}
	}
	in.rivals[0], in.rivals[leader] = in.rivals[leader], in.rivals[0]
	in.leader, in.unfit = in.rivals[0].set, in.cost > plausible(in.settings.Noise, in.stated)
	in.rivals = slices.DeleteFunc(in.rivals, func(r rival) bool { return in.slack(r) <= 0 })
}

// slack is how many more answers may contradict a rival before it is ruled out.
func (in *inquiry) slack(r rival) int {
	if r.set.Len() < in.leader.Len() {
		return in.cost + in.parentLead - r.cost
	}
	return in.cost + in.lead - r.cost
}

func (in *inquiry) setsOf(size int) []rival {
	if in.bySize == nil {
		in.bySize = [][]rival{{{}}}
	}
	for len(in.bySize) <= size {
		var wider []rival
		for _, r := range in.bySize[len(in.bySize)-1] {
			for parent := range events.Others(len(in.attributes), in.attribute).All {
				if events.SetOf(parent) > r.set && len(in.attributes[parent].Values) > 1 {
					wider = append(wider, rival{set: r.set | events.SetOf(parent)})
				}
			}
		}
		in.bySize = append(in.bySize, wider)
	}
	return in.bySize[size]
}

// dissent counts the answers that the best table with these parents contradicts.
func (in *inquiry) dissent(parents events.ParentSet) int {
	in.seen = append(in.seen[:0], make([]bool, len(in.answers))...)
	dissent := in.stated
	for i, a := range in.answers {
		if in.seen[i] {
			continue
		}
		duels := in.context(parents, a.shared)
		if len(duels) == 1 {
			dissent -= int(max(duels[0].Wins, duels[0].Losses))
		} else {
			_, agreeing := in.ranker.Rank(duels, nil, swaps.ExactValues)
			dissent -= int(agreeing)
		}
	}
	return dissent
}

// context sums up the answers in one context, by pair of values, and marks them as seen.
func (in *inquiry) context(parents events.ParentSet, shared []events.ParentSet) []swaps.Duel {
	in.duels = in.duels[:0]
	for i, set := range shared {
		if !parents.Within(set) {
			continue
		}
		a := &in.answers[i]
		in.seen[i] = true
		if j := slices.IndexFunc(in.duels, func(d swaps.Duel) bool { return d.A == a.A && d.B == a.B }); j >= 0 {
			in.duels[j].Wins += a.Wins
			in.duels[j].Losses += a.Losses
		} else {
			in.duels = append(in.duels, a.Duel)
		}
	}
	return in.duels
}

// ruledSkips counts the skips in whose context the same two values were also ranked.
func (in *inquiry) ruledSkips(parents events.ParentSet) (count int) {
	for _, a := range in.answers {
		ranked := func(d swaps.Duel) bool { return d.A == a.A && d.B == a.B && d.Wins+d.Losses > 0 }
		if a.skipped() && slices.ContainsFunc(in.context(parents, a.shared), ranked) {
			count++
		}
	}
	return count
}
