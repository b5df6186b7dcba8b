package box

import (
	"encoding/binary"
	"math"
	"slices"

	"elicit/model"
)

// A Memo remembers the clauses that each refutation used, whatever their variables are called. Scopes with
// the same domains tend to need the same proofs, and one on four variables can take a second. The zero value is empty.
type Memo struct {
	ids map[any]int // Domains and relations.
	// cores holds the keys of clauses that have no solution together, by the domains and the first clause.
	cores map[string][][]string
}

// maxCores bounds the refutations kept for one first clause, since they are searched in turn.
const maxCores = 64

// Refute is Formula.Refute without a budget, for a formula with a clause or more and no exceptions.
func (m *Memo) Refute(f *Formula, p *model.Problem) (used []bool, refuted bool) {
	if m.ids == nil {
		m.ids, m.cores = map[any]int{}, map[string][][]string{}
	}
	keys := make([]string, len(f.Clauses))
	for i, clause := range f.Clauses {
		keys[i] = m.key(clause, f.Vars)
	}
	heading := binary.AppendVarint(nil, int64(len(f.Vars)))
	for _, v := range f.Vars {
		heading = binary.AppendVarint(heading, m.id(p.Variables[v].Domain))
	}
	topic := string(heading) + keys[0]
	for _, core := range m.cores[topic] {
		if !slices.ContainsFunc(core, func(key string) bool { return !slices.Contains(keys, key) }) {
			used = make([]bool, len(keys))
			for _, key := range core {
				used[slices.Index(keys, key)] = true
			}
			return used, true
		}
	}
	used, refuted = f.Refute(p, math.MaxInt)
	if refuted && len(m.cores[topic]) < maxCores {
		var core []string
		for i, key := range keys {
			if used[i] {
				core = append(core, key)
			}
		}
		m.cores[topic] = append(m.cores[topic], core)
	}
	return used, refuted
}

func (m *Memo) key(clause []Literal, vars []model.Var) string {
	var buffer [32]byte
	key := buffer[:0]
	for _, literal := range clause {
		id := m.id(literal.Constraint.Relation)
		if literal.Broken {
			id = -id
		}
		key = binary.AppendVarint(key, id)
		for _, v := range literal.Constraint.Scope {
			key = binary.AppendVarint(key, int64(slices.Index(vars, v)))
		}
	}
	return string(key)
}

func (m *Memo) id(thing any) int64 {
	if m.ids[thing] == 0 {
		m.ids[thing] = len(m.ids) + 1
	}
	return int64(m.ids[thing])
}
