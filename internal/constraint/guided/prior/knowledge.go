package prior

import "elicit/internal/constraint/bias"

// MaxNeeds is how many needs of a scope are weighed. The work doubles with each.
const MaxNeeds = 3

// Knowledge is what the answers say of which candidates on a scope are among the oracle's rules.
type Knowledge struct {
	// Given is what the examples left live, and Live what the answers then left of that.
	Given, Live bias.Mask
	// Needs are sets that each contain a rule; the unused ones are empty, and come last.
	Needs [MaxNeeds]bias.Mask
}

// Linked reports whether the scope is known to carry a rule.
func (k *Knowledge) Linked() bool { return !k.Needs[0].Empty() }

// Need adds a set that contains a rule, unless a narrower one says as much or there is no room.
func (k *Knowledge) Need(need bias.Mask) {
	var needs [MaxNeeds]bias.Mask
	kept := needs[:0]
	for _, other := range k.Needs {
		switch {
		case other.Empty():
		case other.Within(need):
			return
		case !need.Within(other):
			kept = append(kept, other)
		}
	}
	if len(kept) < MaxNeeds {
		needs[len(kept)] = need
		k.Needs = needs
	}
}

// A Posterior is the distribution of a linked scope's rules, given some knowledge. The candidates are
// independent but for the needs, which inclusion and exclusion account for.
type Posterior struct {
	spared []float64 // For each candidate, the prior chance that it is not a rule.
	live   bias.Mask
	terms  [1 << MaxNeeds]term
	count  int
	total  float64
	// Survival is the chance of the knowledge, given only that the scope is linked.
	Survival float64
	// Exposure is the part of the rest that answers ruled out. Examples do not count: they are picked for
	// being solutions, so that what they refute is no sample of what they leave.
	Exposure float64
}

// A term is the chance that none of some candidates is a rule, with its sign.
type term struct {
	among  bias.Mask
	chance float64
}

func (p *Posterior) condition(spared []float64, all bias.Mask, k *Knowledge) {
	p.spared, p.live = spared, k.Live
	p.terms[0], p.count = term{chance: 1}, 1
	needs := k.Needs
	if !k.Linked() {
		needs[0] = k.Live
	}
	for i, need := range needs {
		if i > 0 && need.Empty() {
			break
		}
		for _, t := range p.terms[:p.count] {
			p.terms[p.count] = term{t.among.Or(need), -t.chance * p.none(need.Without(t.among))}
			p.count++
		}
	}
	p.total = 0
	for _, t := range p.terms[:p.count] {
		p.total += t.chance
	}
	const roundingError = 1e-15
	p.total = max(p.total, roundingError)
	byExamples, byAnswers := p.none(all.Without(k.Given)), p.none(k.Given.Without(k.Live))
	noneGiven := byAnswers * p.none(k.Live)
	linked := max(1-byExamples*noneGiven, roundingError)
	p.Survival = min(1, byExamples*byAnswers*p.total/linked)
	p.Exposure = max(0, byExamples*(1-noneGiven)/linked-p.Survival)
}

func (p *Posterior) none(among bias.Mask) float64 {
	chance := 1.0
	for i := range among.Members() {
		chance *= p.spared[i]
	}
	return chance
}

// Any is the chance that some of the candidates is a rule.
func (p *Posterior) Any(among bias.Mask) float64 {
	among = among.And(p.live)
	none := 0.0
	for _, t := range p.terms[:p.count] {
		none += t.chance * p.none(among.Without(t.among))
	}
	return min(max(1-none/p.total, 0), 1)
}

// each adds to sums, for each live candidate, the chance that it is a rule times a factor.
func (p *Posterior) each(sums []float64, factor float64) {
	for _, t := range p.terms[:p.count] {
		scale := factor * t.chance / p.total
		for i := range p.live.Without(t.among).Members() {
			sums[i] += scale * (1 - p.spared[i])
		}
	}
}

// likeliest returns the likeliest member of each need.
func (p *Posterior) likeliest(k *Knowledge) (best bias.Mask) {
	for _, need := range k.Needs {
		var member bias.Mask
		least := 1.0
		for i := range need.Members() {
			if p.spared[i] < least {
				member, least = bias.Bit(i), p.spared[i]
			}
		}
		best = best.Or(member)
	}
	return best
}

// Linked is the chance that a scope is linked, given its knowledge and the chance without it.
func Linked(k *Knowledge, survival, chance float64) float64 {
	if k.Linked() {
		return 1
	}
	return chance * survival / evidence(k, survival, chance)
}

// evidence is the chance of the knowledge.
func evidence(k *Knowledge, survival, chance float64) float64 {
	if k.Linked() {
		return chance * survival
	}
	return chance*survival + 1 - chance
}
