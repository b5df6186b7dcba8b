package svg

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"elicit/internal/ui/words"
	"elicit/model"
)

const (
	largestHub   = 4  // Variables.
	longestRules = 24 // Lines of the key.
)

// spans reports whether a constraint is a count, a total or a run over cells. As hubs, their many copies would hide the grid.
func (p *places) spans(c model.Constraint) bool {
	e := c.Relation.Expr()
	listed := len(c.Scope) > 2 && (e.Op == model.OpOr || e.Args[0].Op.Aggregate())
	return (listed || len(c.Scope) > largestHub) && !slices.ContainsFunc(c.Scope, func(v model.Var) bool { return !p.inGrid(v) })
}

func ruleStyle(i int) string {
	return fmt.Sprintf(`fill="%[1]s" stroke="%[1]s" opacity=".45"`, palette[(i+1)%len(palette)])
}

// drawRules draws one constraint of each rule as a band, where the fewest others are.
func (p *places) drawRules(c *canvas, rules []words.Rule) {
	bands := map[model.Var]int{}
	crowding := func(c model.Constraint) (n int) {
		for _, v := range c.Scope {
			n += bands[v]
		}
		return n
	}
	for i, rule := range rules {
		shown := slices.MinFunc(rule.Constraints, func(a, b model.Constraint) int { return cmp.Compare(crowding(a), crowding(b)) })
		for _, v := range shown.Scope {
			bands[v]++
		}
		c.group(`class="rule" `+ruleStyle(i), rule.Text, func() { p.drawBand(c, slices.Sorted(slices.Values(shown.Scope))) })
	}
}

// drawRuleKey words the rules below the picture, a line each.
func drawRuleKey(c *canvas, rules []words.Rule) {
	at := r2.Vec{X: c.bounds.Min.X + 12, Y: c.bounds.Max.Y}
	for i, rule := range rules[:min(len(rules), longestRules+1)] {
		at.Y += lineHeight
		if i == longestRules {
			rule.Text = fmt.Sprintf("and %d more", len(rules)-i)
		} else {
			c.box(shape{at, r2.Vec{X: 12, Y: 6}}, 6, ruleStyle(i))
		}
		c.text(r2.Add(at, r2.Vec{X: 20}), start, faintStyle, fmt.Sprintf("%.120s", rule.Text))
	}
}
