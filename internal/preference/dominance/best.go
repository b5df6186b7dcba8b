package dominance

import (
	"iter"
	"slices"

	"elicit/model"
)

// A Choice is a recommended outcome.
type Choice struct {
	Outcome model.Outcome
	// Gaps are the missing rules behind its values: those values were not chosen by preference.
	Gaps []Gap
	// Utility is set where strengths chose it.
	Utility *float64
}

func (n *Net) choice(o, fixed model.Outcome) Choice {
	choice := Choice{Outcome: slices.Clone(o)}
	for attribute := range o {
		if gap, missing := n.gap(attribute, o); missing && fixed[attribute] == model.Unset {
			choice.Gaps = append(choice.Gaps, gap)
		}
	}
	return choice
}

// Ranked lists the outcomes that have the fixed values, highest rank first, so that none comes after
// one that it dominates. The other attributes of fixed are model.Unset.
func (n *Net) Ranked(fixed model.Outcome) iter.Seq[Choice] {
	return func(yield func(Choice) bool) {
		best := n.sweep(fixed)
		// Every other outcome is one step down from a better one, so a best-first descent meets them in order.
		type descent struct {
			from             model.Outcome
			attribute, value int
			loss             float64
		}
		var waiting queue[descent]
		seen := map[string]bool{}
		for o, loss := best, 0.0; ; {
			if key := encode(o, n.order); !seen[key] {
				seen[key] = true
				if !yield(n.choice(o, fixed)) {
					return
				}
				for _, a := range n.order {
					order := n.completed(a, o)
					if next := slices.Index(order, o[a]) + 1; next < len(order) && fixed[a] == model.Unset {
						total := loss + n.loss(o, a, order[next])
						waiting.push(descent{o, a, order[next], total}, total)
					}
				}
			}
			if len(waiting) == 0 {
				return
			}
			d := waiting.pop()
			o, loss = slices.Clone(d.from), d.loss
			o[d.attribute] = d.value
		}
	}
}

// sweep gives each open attribute its best value, parents first.
func (n *Net) sweep(fixed model.Outcome) model.Outcome {
	o := slices.Clone(fixed)
	for _, a := range n.order {
		if o[a] == model.Unset {
			o[a] = n.completed(a, o)[0]
		}
	}
	return o
}

// loss is how far an outcome's rank falls if an attribute takes its next best value.
func (n *Net) loss(o model.Outcome, attribute, next int) float64 {
	loss, was := n.weight[attribute], o[attribute]
	for _, child := range n.children[attribute] {
		before := place(n.Order(child, o), o[child])
		o[attribute] = next
		loss += n.weight[child] * float64(place(n.Order(child, o), o[child])-before)
		o[attribute] = was
	}
	return loss
}
