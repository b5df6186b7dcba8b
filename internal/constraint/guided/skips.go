package guided

import (
	"math"
	"slices"

	"elicit/events"
	"elicit/internal/constraint/bias"
	"elicit/internal/constraint/versionspace"
	"elicit/model"
)

// skipLimits keeps questions away from what the oracle could not judge. A skip is put down to the question's
// size if none so large has been answered, and else to its variables.
type skipLimits struct {
	space *versionspace.Space
	// about marks the variables whose last question was skipped. They are asked about scope by scope.
	about []bool
	// largest is the most variables that a question may have. It grows again after a run of answers
	// at that size, and each skip doubles the run.
	largest, run, runNeeded int
	largestAnswered         int

	read    int
	waiting []*versionspace.Question
}

func newSkipLimits(space *versionspace.Space) *skipLimits {
	return &skipLimits{
		space: space, about: make([]bool, len(space.Problem().Variables)),
		largest: math.MaxInt, runNeeded: 1, largestAnswered: bias.MaxArity,
	}
}

func (s *skipLimits) catchUp() {
	questions := s.space.Questions()
	s.waiting, s.read = append(s.waiting, questions[s.read:]...), len(questions)
	s.waiting = slices.DeleteFunc(s.waiting, func(q *versionspace.Question) bool {
		closed := q.Verdict != "" || q.Skips > 0
		if closed && q.Asked.Purpose != events.Example {
			s.note(q.Values, q.Verdict == "")
		}
		return closed
	})
}

func (s *skipLimits) note(a model.Assignment, skipped bool) {
	const longestRun = 64
	switch {
	case skipped && len(a) > s.largestAnswered:
		s.largest = max(s.largestAnswered, len(a)/2)
		s.run, s.runNeeded = 0, min(2*s.runNeeded, longestRun)
		return
	case !skipped:
		s.largestAnswered = max(s.largestAnswered, len(a))
		if len(a) >= s.largest {
			s.run++
		}
		if s.run >= s.runNeeded {
			s.largest, s.run = s.largest+1+s.largest/4, 0
		}
	}
	for _, b := range a {
		s.about[b.Var] = skipped
	}
}
