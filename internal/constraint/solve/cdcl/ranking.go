package cdcl

const (
	// Each conflict counts more than the one before. As in Glucose, by much at first, which suits a short search.
	firstGrowth, lastGrowth, growthStep = 1.25, 1.05, 2.5e-6
	// blockSize is how many variables share a leaf of the tournament.
	blockSize = 16
)

// A ranking finds the open variable with the highest score for its number of values. Conflicts raise the scores, recent ones
// most (VSIDS; Moskewicz et al. 2001). A variable with no score is left to propagation.
type ranking struct {
	score             []float64
	increment, growth float64

	// tournament has the best of each block in its second half, and the better of entries 2i and 2i + 1 at i.
	tournament []contender
	stale      []int // The blocks that have changed.
	isStale    []bool
}

type contender struct {
	v    Var
	rank float64
}

// Unrank takes every variable's score away.
func (r *ranking) Unrank() {
	clear(r.score)
	r.increment, r.growth, r.tournament = 1, firstGrowth, r.tournament[:0]
}

// Rank adds to a variable's score, in units of what the next conflict will.
func (r *ranking) Rank(v Var, score float64) {
	r.score[v] += score * r.increment
	r.touch(v)
}

func (r *ranking) touch(v Var) {
	if block := int(v) / blockSize; r.score[v] > 0 && block < len(r.isStale) && !r.isStale[block] {
		r.isStale[block], r.stale = true, append(r.stale, block)
	}
}

func (r *ranking) age() {
	const largest = 1e100
	r.growth = max(r.growth-growthStep, lastGrowth)
	if r.increment *= r.growth; r.increment > largest {
		for v, score := range r.score {
			if score > 0 {
				r.score[v] = max(score/largest, 1/largest)
			}
		}
		r.increment, r.tournament = r.increment/largest, r.tournament[:0]
	}
}

// best returns the variable to decide next, or 0 if all that have a score are fixed.
func (s *Solver) best() Var {
	if blocks := len(s.score)/blockSize + 1; len(s.tournament) < 2*blocks {
		blocks += blocks / 8
		s.tournament, s.isStale, s.stale = append(s.tournament[:0], make([]contender, 2*blocks)...), make([]bool, blocks), s.stale[:0]
		for block := range blocks {
			s.stale = append(s.stale, block)
		}
	}
	for _, block := range s.stale {
		var best contender
		for v := Var(block * blockSize); int(v) < min((block+1)*blockSize, len(s.score)); v++ {
			if s.score[v] > 2*best.rank {
				if count := float64(s.Count(v)); count > 1 && s.score[v] > count*best.rank {
					best = contender{v, s.score[v] / count}
				}
			}
		}
		for at := len(s.tournament)/2 + block; at > 0 && s.tournament[at] != best; at /= 2 {
			if s.tournament[at] = best; s.tournament[at^1].rank > best.rank {
				best = s.tournament[at^1]
			}
		}
		s.isStale[block] = false
	}
	s.work += len(s.stale) * blockSize / 3
	s.stale = s.stale[:0]
	return s.tournament[1].v
}
