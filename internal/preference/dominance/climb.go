package dominance

import (
	"encoding/binary"
	"math"
	"slices"

	"elicit/model"
)

// A climb is a best-first search for improving flips, among attributes that include their own parents.
type climb struct {
	*Net
	prover     *prover
	attributes []int // Parents first.
	goal       model.Outcome
	goalPlaces []int

	waiting queue[*step]
	seen    map[string]bool

	// Scratch, by attribute.
	at      model.Outcome
	rules   []model.Preference
	settled []bool
	needed  []bool
}

// A step is an outcome, and how the climb came to it.
type step struct {
	outcome string
	flip    Flip
	before  *step
}

func (p *prover) newClimb(net *Net, attributes []int, from, goal model.Outcome) *climb {
	n := len(from)
	c := &climb{
		Net: net, prover: p, attributes: attributes, goal: goal, goalPlaces: make([]int, n), seen: map[string]bool{},
		at: slices.Clone(from), rules: make([]model.Preference, n), settled: make([]bool, n), needed: make([]bool, n),
	}
	for _, a := range attributes {
		c.goalPlaces[a] = place(net.Order(a, goal), goal[a])
	}
	c.offer(nil, Flip{})
	return c
}

// run expands at most so many outcomes. If it is left open, it can be run again.
func (c *climb) run(outcomes int) ([]Flip, finding) {
	for ; len(c.waiting) > 0; outcomes-- {
		if outcomes <= 0 || c.prover.spent() {
			return nil, open
		}
		s := c.waiting.pop()
		c.load(s.outcome)
		flips := c.flips()
		if flips == nil && !slices.ContainsFunc(c.attributes, func(a int) bool { return c.at[a] != c.goal[a] }) {
			return s.path(), proved
		}
		for _, flip := range flips {
			c.at[flip.Attribute] = flip.To
			c.offer(s, flip)
			c.at[flip.Attribute] = flip.From
		}
	}
	return nil, refuted
}

// offer queues the current outcome, unless it was seen before or cannot reach the goal.
func (c *climb) offer(before *step, flip Flip) {
	c.prover.budget -= len(c.attributes)
	key := c.key()
	if c.seen[key] {
		return
	}
	c.seen[key] = true
	if c.survey() && c.outranked() {
		c.waiting.push(&step{key, flip, before}, c.distance())
	}
}

// survey finds the current outcome's rules, and its settled attributes: those that agree with the goal, as do
// their ancestors. Flips never lead back, so these will not change again, and nor will the rules of their children.
// It reports whether each such rule allows the goal's value.
func (c *climb) survey() bool {
	for _, a := range c.attributes {
		c.rules[a] = c.Preference(a, c.at)
		ruleIsFinal := true
		for _, parent := range c.Tables[a].Parents {
			ruleIsFinal = ruleIsFinal && c.settled[parent]
		}
		c.settled[a] = ruleIsFinal && c.at[a] == c.goal[a]
		if ruleIsFinal && !c.settled[a] && !c.rules[a].Prefers(c.goal[a], c.at[a]) {
			c.prover.noteGap(a, c.at)
			return false
		}
	}
	return true
}

// outranked reports whether the goal's rank is high enough above the current outcome's to pay for
// one flip of each attribute in which they differ.
func (c *climb) outranked() bool {
	const rounding = 1e-9
	slack, scale := 0.0, 0.0
	for _, a := range c.attributes {
		lead := c.weight[a] * float64(place(c.rules[a].Order, c.at[a])-c.goalPlaces[a])
		slack, scale = slack+lead, scale+math.Abs(lead)
		if c.at[a] != c.goal[a] {
			slack, scale = slack-c.gain[a], scale+c.weight[a]
		}
	}
	return slack >= -rounding*scale
}

// distance counts the attributes that differ from the goal, the later ones a little more:
// they must be put right while their ancestors still have flips to spend.
func (c *climb) distance() float64 {
	distance := 0.0
	for i, a := range c.attributes {
		if c.at[a] != c.goal[a] {
			distance += float64(len(c.attributes) + i)
		}
	}
	return distance
}

// flips lists the flips worth trying. An attribute needs none if it agrees with the goal, as do its
// descendants (Boutilier et al.'s suffix fixing). If only its descendants do, and it can flip to the
// goal's value, that flip can harm nothing and is the only one tried.
func (c *climb) flips() []Flip {
	c.survey()
	clear(c.needed)
	var flips []Flip
	for _, a := range slices.Backward(c.attributes) {
		if c.settled[a] || !c.needed[a] && c.at[a] == c.goal[a] {
			continue
		}
		parents := c.Tables[a].Parents
		flip := Flip{Attribute: a, Context: c.Attributes.Context(parents, c.at), From: c.at[a], To: c.goal[a]}
		if !c.needed[a] && c.rules[a].Prefers(flip.To, flip.From) {
			return []Flip{flip}
		}
		if len(c.rules[a].Order) < c.size(a) || c.rules[a].Links != nil {
			c.prover.noteGap(a, c.at)
		}
		for _, flip.To = range c.rules[a].Above(flip.From) {
			flips = append(flips, flip)
		}
		for _, parent := range parents {
			c.needed[parent] = true
		}
	}
	return flips
}

func (c *climb) key() string { return encode(c.at, c.attributes) }

func (c *climb) load(key string) {
	for i, a := range c.attributes {
		c.at[a] = int(key[2*i])<<8 | int(key[2*i+1])
	}
}

// encode packs some of an outcome's values into a map key. Two bytes hold model.MaxAttributeValues.
func encode(o model.Outcome, attributes []int) string {
	key := make([]byte, 0, 128)
	for _, a := range attributes {
		key = binary.BigEndian.AppendUint16(key, uint16(o[a]))
	}
	return string(key)
}

func (s *step) path() []Flip {
	var flips []Flip
	for ; s.before != nil; s = s.before {
		flips = append(flips, s.flip)
	}
	slices.Reverse(flips)
	return flips
}
