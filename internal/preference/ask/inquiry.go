package ask

import (
	"cmp"
	"slices"

	"elicit/events"
	"elicit/internal/preference/acyclic"
	"elicit/internal/preference/swaps"
	"elicit/model"
)

// A rival is a parent set, and how many of the first so many answers its best table contradicts.
type rival struct {
	set           events.ParentSet
	cost, counted int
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
	answers  *answerIndex
	// read counts the questions that collect has passed over.
	read int
	// lead is the margin of answers that settles a rule, and parentLead the one that rules out fewer parents.
	lead, parentLead int
	// bySize has the parent sets of each size. Their costs are lower bounds, since answers only add to them.
	bySize [][]rival
	// subsets has the costs of the leaders' subsets.
	subsets map[events.ParentSet]rival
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
}

// forget discards all that was built on the answers, once an earlier one has changed.
func (in *inquiry) forget() {
	in.stale, in.read, in.leader, in.bySize = true, 0, 0, nil
	in.answers, in.subsets = newAnswerIndex(in.attributes), map[events.ParentSet]rival{}
}

// changed notes that a question has been answered or set aside.
func (in *inquiry) changed(id events.QuestionID) {
	if in.stale = true; in.read > 0 && id <= in.asked[in.read-1] {
		in.forget()
	}
}

func (in *inquiry) update(ledger *events.Ledger, interview *swaps.Interview) {
	if !in.stale {
		return
	}
	in.stale, in.settings = false, ledger.Start.Settings
	in.lead, in.parentLead = swaps.Margin(swaps.RuleOdds, in.settings.Noise), swaps.Margin(swaps.ParentOdds, in.settings.Noise)
	in.collect(ledger, interview)
	last := min(swaps.LastHorizon, interview.Reach(in.attribute))
	in.horizon = min(swaps.FirstHorizon, last)
	if in.settings.MaxParents != nil {
		last = in.settings.ParentBound(len(in.attributes) - 1)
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

// collect reads the standing answers that are new. A question that kept failing counts as skipped.
func (in *inquiry) collect(ledger *events.Ledger, interview *swaps.Interview) {
	for ; in.read < len(in.asked); in.read++ {
		id := in.asked[in.read]
		if slices.Contains(ledger.Open(), id) {
			return
		}
		c := interview.Asked[id-1]
		first, second := uint16(c.First[in.attribute]), uint16(c.Second[in.attribute])
		a := answer{Duel: swaps.Duel{A: min(first, second), B: max(first, second)}, outcome: c.First}
		switch verdict := ledger.Entry(id).Verdict(); {
		case verdict == events.Skip || verdict == "" && slices.Contains(in.setAside, id):
		case verdict == "":
			continue
		case (verdict == events.First) == (first < second):
			a.Wins = 1
		default:
			a.Losses = 1
		}
		in.answers.add(a)
	}
}

// elect finds the leader and its rivals within the horizon.
func (in *inquiry) elect() {
	in.rivals, in.cost = in.rivals[:0], in.answers.stated
	if in.leader.Len() <= in.horizon { // The last leader's cost spares counting the sets that are far behind.
		in.cost = in.dissent(in.leader)
	}
	for size := range in.horizon + 1 {
		sets := in.setsOf(size)
		for i := range sets {
			if sets[i].cost < in.cost+in.parentLead {
				in.recount(&sets[i])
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
	in.leader, in.unfit = in.rivals[0].set, in.cost > swaps.Plausible(in.settings.Noise, in.answers.stated)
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
	r := in.subsets[parents]
	r.set = parents
	in.recount(&r)
	in.subsets[parents] = r
	return r.cost
}

// recount brings a rival's cost up to date. One new answer changes only its own context.
func (in *inquiry) recount(r *rival) {
	switch all := in.answers.list; len(all) - r.counted {
	case 0:
	case 1:
		last := all[r.counted]
		duels := in.answers.duels(r.set, last.outcome)
		if i := slices.IndexFunc(duels, last.sameValues); i >= 0 {
			r.cost += in.contradicted(duels)
			duels[i].Wins, duels[i].Losses = duels[i].Wins-last.Wins, duels[i].Losses-last.Losses
			r.cost -= in.contradicted(slices.DeleteFunc(duels, func(d swaps.Duel) bool { return d.Wins+d.Losses == 0 }))
		}
	default:
		r.cost = 0
		parents, seen := slices.Collect(r.set.All), map[model.Context]bool{}
		for _, a := range all {
			if context := in.attributes.Context(parents, a.outcome); !seen[context] {
				seen[context] = true
				r.cost += in.contradicted(in.answers.duels(r.set, a.outcome))
			}
		}
	}
	r.counted = len(in.answers.list)
}

// contradicted counts the answers in one context that its best order goes against.
func (in *inquiry) contradicted(duels []swaps.Duel) int {
	var all, agreeing int64
	for _, d := range duels {
		all, agreeing = all+d.Wins+d.Losses, agreeing+max(d.Wins, d.Losses)
	}
	if len(duels) > 2 { // Fewer cannot run in a circle.
		_, agreeing = in.ranker.Rank(duels, nil, swaps.ExactValues)
	}
	return int(all - agreeing)
}

// ruledSkips counts the skips in whose context the same two values were also ranked.
func (in *inquiry) ruledSkips(parents events.ParentSet) (count int) {
	for _, a := range in.answers.skipped {
		if t := in.answers.about(int(a.A), int(a.B)).tally(parents, a.outcome); t.wins+t.losses > 0 {
			count++
		}
	}
	return count
}
