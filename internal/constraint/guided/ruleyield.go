package guided

import "elicit/internal/constraint/versionspace"

// ruleYield follows how much the rule questions bring in. Where one constraint that is found leads to a
// whole pattern, the chances of its members are one risk, not many, and groups can be far larger.
type ruleYield struct {
	learned, byRule int
}

func (d *ruleYield) catchUp(space *versionspace.Space) {
	for _, c := range space.Learned()[d.learned:] {
		d.learned++
		if space.Proof(c).ByRule() {
			d.byRule++
		}
	}
}

// discount lowers the odds of a no by how much the rules have brought in. That fades fast as constraints
// are found that lead to none.
func (d *ruleYield) discount(chance float32) float32 {
	if d.byRule == 0 {
		return chance
	}
	found := float32(d.learned - d.byRule + 1)
	return chance / (1 + (1-chance)*float32(d.byRule)/(found*found))
}
