// Package rules finds the patterns that learned constraints fall into, over arrays' axes, blocks, offsets
// and the words in names, so that one question can settle a whole pattern.
package rules

import (
	"cmp"
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/axes"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	// minSaving is the fewest open constraints that are worth a question of their own.
	minSaving = 3
	// maxMembers is the most constraints that one rule lists. A larger pattern is asked in parts.
	maxMembers = 15_000
	// minRegular is the smallest pattern whose completion is no coincidence.
	minRegular = 6
)

// A Rule is a question about many candidates at once.
type Rule struct {
	Text    string
	Members []bias.Candidate
}

// A Finder follows one epoch of a space.
type Finder struct {
	space  *versionspace.Space
	places []axes.Place

	read     int // How many learned constraints have been looked at.
	members  map[pattern][]bias.Candidate
	standing []pattern       // Those with members, in the order found.
	heldUpTo map[pattern]int // How many of a pattern's first members are held.
	noted    map[*versionspace.Question]bool
	granted  map[bias.Candidate]bool
	// surprisal is how unlikely it is, in nats, that the examples spare one of a relation's candidates.
	surprisal map[*model.Relation]float64
}

// NewFinder returns a finder that has looked at nothing yet.
func NewFinder(space *versionspace.Space) *Finder {
	f := &Finder{
		space: space, places: axes.Locate(space.Problem()), members: map[pattern][]bias.Candidate{}, heldUpTo: map[pattern]int{},
		noted: map[*versionspace.Question]bool{}, granted: map[bias.Candidate]bool{}, surprisal: map[*model.Relation]float64{},
	}
	f.readExamples()
	return f
}

// Next returns the rule most worth asking about, if any is. Its constraints take at most size bytes.
func (f *Finder) Next(size int) (Rule, bool) {
	f.noteGrants()
	for _, c := range f.space.Learned()[f.read:] {
		if !f.granted[c] {
			f.consider(c)
		}
	}
	f.read = len(f.space.Learned())

	needed := f.instancesNeeded()
	var best pattern
	bestScore := math.Inf(-1)
	f.standing = slices.DeleteFunc(f.standing, func(p pattern) bool {
		members := f.members[p]
		seen, open, refuted := f.tally(members)
		if refuted || open < minSaving || f.asked(members) || len(members)*(len(f.space.Bias.Text(members[len(members)-1]))+8) > size {
			return true
		}
		seen += int(float64(open) * f.surprisal[p.relation] / natsPerInstance)
		if score := math.Log(float64(open*seen)) - p.rarity(); seen >= needed && score > bestScore {
			best, bestScore = p, score
		}
		return false
	})
	if best.relation == nil {
		return Rule{}, false
	}
	constraints := make([]model.Constraint, len(f.members[best]))
	for i, c := range f.members[best] {
		constraints[i] = f.space.Bias.Constraint(c)
	}
	return Rule{Text: words.Question(f.space.Problem(), constraints), Members: f.members[best]}, true
}

// consider takes up the patterns that a candidate is an instance of.
func (f *Finder) consider(c bias.Candidate) {
	for _, p := range patternsOf(f.space.Bias.Constraint(c), f.places) {
		if _, seen := f.members[p]; !seen && f.expand(p) != nil {
			f.standing = append(f.standing, p)
		}
	}
}

// Regular reports whether a constraint belongs to a sizeable pattern of which every member is held.
func (f *Finder) Regular(c bias.Candidate) bool {
	return slices.ContainsFunc(patternsOf(f.space.Bias.Constraint(c), f.places), func(p pattern) bool {
		members, n := f.expand(p), f.heldUpTo[p]
		for n < len(members) && f.held(members[n]) {
			n++
		}
		f.heldUpTo[p] = n
		return n == len(members) && n >= minRegular
	})
}

// instancesNeeded is how many learned constraints must share a pattern before it is asked. One is enough
// while rules are paying for themselves. It rises with each no, so that little is wasted where there are none.
func (f *Finder) instancesNeeded() int {
	const allowance, savedPerNo = 3, 10
	wasted := -allowance
	for _, rule := range f.space.Rules() {
		if rule.Verdict == events.Yes {
			wasted -= min(len(rule.Members)/savedPerNo, allowance)
		} else {
			wasted++
		}
	}
	return 1 + max(0, wasted)
}

// expand returns a pattern's candidates, less the known ones; nil if it is refuted, too large or unsatisfiable.
func (f *Finder) expand(p pattern) []bias.Candidate {
	if members, seen := f.members[p]; seen {
		return members
	}
	f.members[p] = nil
	var members []bias.Candidate
	listed := map[bias.Candidate]bool{}
	for constraint := range p.instances(f.places) {
		c, ok := f.space.Bias.Find(constraint)
		if !ok || listed[c] || f.space.Proof(c) != nil && f.space.Proof(c).Known {
			continue
		}
		if !f.space.Live(c.Scope).Has(c.Index) || len(members) == maxMembers || len(members) == 0 && f.impossible(p, constraint) {
			return nil
		}
		listed[c], members = true, append(members, c)
	}
	slices.SortFunc(members, compare)
	f.members[p] = members
	return members
}

func compare(a, b bias.Candidate) int {
	return cmp.Or(cmp.Compare(a.Scope, b.Scope), cmp.Compare(a.Index, b.Index))
}

// impossible reports whether a pattern, of which c is an instance, asks of a group what no values can give:
// an order both ways, or more different values than there are.
func (f *Finder) impossible(p pattern, c model.Constraint) bool {
	if p.group() == 0 || len(c.Scope) != 2 {
		return false
	}
	this, _ := f.space.Bias.Find(c)
	mirror, _ := f.space.Bias.Find(model.Constraint{Relation: c.Relation, Scope: []model.Var{c.Scope[1], c.Scope[0]}})
	domain := f.space.Problem().Variables[c.Scope[0]].Domain
	if this != mirror {
		return true
	}
	for i := range min(domain.Len(), p.group()) {
		if c.Relation.Holds([]model.Value{domain.At(i), domain.At(i)}) {
			return false
		}
	}
	return p.group() > domain.Len() && !slices.Contains(p.families[0].At, -1)
}

// tally counts the held members that no rule accounts for, and those still open.
func (f *Finder) tally(members []bias.Candidate) (seen, open int, refuted bool) {
	for _, c := range members {
		switch {
		case !f.space.Live(c.Scope).Has(c.Index):
			return 0, 0, true
		case f.space.Open(c.Scope).Has(c.Index):
			open++
		case f.held(c) && !f.granted[c]:
			seen++
		}
	}
	return seen, open, false
}

// asked reports whether the log settles a rule: it takes in all that is doubtful of one that had a no or a skip.
func (f *Finder) asked(members []bias.Candidate) bool {
	return slices.ContainsFunc(f.space.Rules(), func(rule *versionspace.Question) bool {
		return (rule.Verdict == events.No || rule.Skips > 0) && !slices.ContainsFunc(rule.Members, func(c bias.Candidate) bool {
			_, listed := slices.BinarySearchFunc(members, c, compare)
			return !listed && !f.held(c)
		})
	})
}

func (f *Finder) held(c bias.Candidate) bool { return f.space.Held(c.Scope).Has(c.Index) }

// noteGrants marks the members of the rules that have had a yes. They are no evidence for another.
func (f *Finder) noteGrants() {
	for _, rule := range f.space.Rules() {
		if rule.Verdict == events.Yes && !f.noted[rule] {
			f.noted[rule] = true
			for _, c := range rule.Members {
				f.granted[c] = true
			}
		}
	}
}
