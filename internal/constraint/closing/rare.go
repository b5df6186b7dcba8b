package closing

import (
	"context"
	"slices"

	"github.com/bits-and-blooms/bitset"

	"elicit/events"
	"elicit/internal/constraint/coverage"
	"elicit/internal/constraint/solve"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

const rareStep = "rareMember"

// A member is an option that a group may lack. The group is given as the breach of its clause, with all its options off.
type member struct {
	breach model.Assignment
	option model.Var
}

// rareMembers looks for an option that is missing from a group of which at least one is needed. One that is
// hard to switch on may have had all its yeses beside another member, so the others are taken out of such a yes.
func (u *unlocker) rareMembers() part {
	var groups []model.Assignment
	breaches := coverage.NewBreaches(u.problem, u.learned(nil))
	rare := slices.DeleteFunc(slices.Clone(u.seen), func(v model.Var) bool { return u.examples(u.on[v]) >= trustedExamples })
	for _, c := range u.learned(nil) {
		if len(c.Scope) < 3 || slices.ContainsFunc(c.Scope, func(v model.Var) bool { return u.on[v] == nil }) {
			continue
		}
		if ways := breaches.Of(c); len(ways) == 1 {
			groups = append(groups, ways[0])
		}
	}
	var queue []member
	for _, breach := range groups {
		queue = append(queue, u.members(breach, rare, groups)...)
	}
	return func(ctx context.Context) (Probe, bool, error) {
		if len(queue) == 0 {
			return Probe{}, false, nil
		}
		a, err := u.alone(ctx, queue[0])
		queue = queue[1:]
		return Probe{Values: a, Step: rareStep}, true, err
	}
}

// members lists the options that have only been on beside one of a group, or that another clause has in much the same group.
func (u *unlocker) members(breach model.Assignment, options []model.Var, breaches []model.Assignment) (members []member) {
	group, used := u.off(breach), bitset.New(0)
	for _, b := range group {
		used.InPlaceUnion(u.on[b.Var])
	}
	var elsewhere []model.Var
	for _, other := range breaches {
		if len(u.off(other.On(group.Vars()))) > 1 {
			elsewhere = append(elsewhere, u.off(other).Vars()...)
		}
	}
	for _, v := range options {
		if _, named := breach.Value(v); !named && len(group) > 1 && (used.IsSuperSet(u.on[v]) || slices.Contains(elsewhere, v)) {
			members = append(members, member{breach, v})
		}
	}
	return members
}

// alone returns an assignment near a yes, with a member on and the rest of its group off; or nil if there is none, or one was asked.
func (u *unlocker) alone(ctx context.Context, m member) (model.Assignment, error) {
	fixed := assignment(append(slices.Clone(m.breach), model.Binding{Var: m.option, Value: u.problem.Variables[m.option].Domain.Max()}))
	// The same group may have been learned for several options that go together, and would mask itself.
	kept := u.learned(func(t *target) bool {
		return !t.Rejects(fixed) && len(u.off(m.breach.On(t.Scope))) < 2
	})
	if slices.ContainsFunc(u.Space.Questions(), func(q *versionspace.Question) bool {
		return q.Asked.Step == rareStep && q.Values.Contains(fixed)
	}) {
		return nil, nil
	}
	yes := u.Space.Questions()[u.on[m.option].Select(u.Rand.UintN(u.on[m.option].Count()))]
	a, _, err := u.bare.Find(ctx, solve.Options{Fixed: fixed, Assume: kept, Hint: yes.Values, Nearest: true, Seed: u.Rand.Uint64(), Budget: solve.Quick})
	if u.asked.Has(a) {
		return nil, err
	}
	return a, err
}

// off returns those of some options that are off.
func (u *unlocker) off(a model.Assignment) model.Assignment {
	return slices.DeleteFunc(slices.Clone(a), u.isOn)
}

// examples counts the examples among some yeses.
func (d *Design) examples(yeses *bitset.BitSet) (count int) {
	for i := range yeses.EachSet() {
		if d.Space.Questions()[i].Asked.Purpose == events.Example {
			count++
		}
	}
	return count
}
