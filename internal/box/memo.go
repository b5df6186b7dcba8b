package box

import (
	"encoding/binary"
	"slices"

	"elicit/model"
)

// A Memo refutes each formula once, whatever its variables are called. Scopes with the same domains
// tend to need the same proofs, and one on four variables can take a second. The zero value is empty.
type Memo struct {
	ids      map[any]int // Domains and relations.
	outcomes map[string]outcome
}

type outcome struct {
	used    []bool
	refuted bool
}

// maxRemembered bounds a memo. Proofs that recur are soon found again.
const maxRemembered = 1 << 16

// Refute is Formula.Refute for a formula with no exceptions. The caller must not change the result.
func (m *Memo) Refute(f *Formula, p *model.Problem, boxes int) (used []bool, refuted bool) {
	if m.ids == nil || len(m.outcomes) == maxRemembered {
		m.ids, m.outcomes = map[any]int{}, map[string]outcome{}
	}
	key := m.key(f, p, boxes)
	o, seen := m.outcomes[key]
	if !seen {
		o.used, o.refuted = f.Refute(p, boxes)
		m.outcomes[key] = o
	}
	return o.used, o.refuted
}

func (m *Memo) key(f *Formula, p *model.Problem, boxes int) string {
	key := make([]byte, 0, 128)
	put := func(n int) { key = binary.AppendVarint(key, int64(n)) }
	put(boxes)
	put(len(f.Vars))
	for _, v := range f.Vars {
		put(m.id(p.Variables[v].Domain))
	}
	for _, clause := range f.Clauses {
		put(len(clause))
		for _, literal := range clause {
			if id := m.id(literal.Constraint.Relation); literal.Broken {
				put(-id)
			} else {
				put(id)
			}
			for _, v := range literal.Constraint.Scope {
				put(slices.Index(f.Vars, v))
			}
		}
	}
	return string(key)
}

func (m *Memo) id(thing any) int {
	if m.ids[thing] == 0 {
		m.ids[thing] = len(m.ids) + 1
	}
	return m.ids[thing]
}
