package events

// A Cause is why a session ended short of convergence, for a program to act on. It is empty in logs of format 1.
type Cause string

// The causes of a collapse.
const (
	// OutsideLanguage is a no that no constraint of the language explains.
	OutsideLanguage Cause = "outside-language"
	// KnownBroken is a yes that breaks a known constraint.
	KnownBroken Cause = "known-broken"
	// RuleDenied is a no to a rule whose every constraint other answers force.
	RuleDenied Cause = "rule-denied"
	// NoSolution is a network that nothing satisfies.
	NoSolution Cause = "no-solution"
	// PartialRejected is an oracle that rejected every partial assignment, as one does that judges only complete ones.
	PartialRejected Cause = "partial-rejected"
	// TooFewParents is a preference that no parents within the bound explain.
	TooFewParents Cause = "too-few-parents"
	// Cyclic is a preference that only a net with a cycle explains.
	Cyclic Cause = "cyclic"
)

// The causes of a stop.
const (
	// CannotTell is an oracle that skipped the questions that are left.
	CannotTell Cause = "cannot-tell"
	// Inseparable is candidates that complete questions did not tell apart.
	Inseparable Cause = "inseparable"
	// Disagreed is two sources that each stand by their own answer to one question, with no ruling.
	Disagreed Cause = "disagreed"
	// Interrupted is a stop from outside the learner: by a user, or by an oracle or a worker that failed.
	Interrupted Cause = "interrupted"
)
