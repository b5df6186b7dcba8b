package guided

import (
	"math"
	"slices"

	"elicit/internal/evidence"
)

// shyness keeps questions away from what the oracle could not judge. The cause of a skip may be one of
// its variables or its size, so both are avoided until answers clear them.
type shyness struct {
	space *evidence.Space
	// about marks the variables whose last question was skipped. They are asked about scope by scope.
	about   []bool
	largest int // The most variables that a question may have.

	read    int
	waiting []*evidence.Question
}

func newShyness(space *evidence.Space) *shyness {
	variables := len(space.Problem().Variables)
	return &shyness{space: space, about: make([]bool, variables), largest: math.MaxInt}
}

func (s *shyness) catchUp() {
	questions := s.space.Questions()
	s.waiting, s.read = append(s.waiting, questions[s.read:]...), len(questions)
	s.waiting = slices.DeleteFunc(s.waiting, func(q *evidence.Question) bool {
		skipped, size := q.Verdict == "", len(q.Values)
		switch {
		case skipped && q.Skips == 0:
			return false
		case skipped && size > 4:
			s.largest = min(s.largest, size*3/4)
		case !skipped && size >= s.largest:
			s.largest = size + 1 + size/8
		}
		for _, b := range q.Values {
			s.about[b.Var] = skipped
		}
		return true
	})
}
