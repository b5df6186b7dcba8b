package guided

import (
	"math"

	"elicit/internal/constraint/guided/prior"
)

// A belief is about one scope.
type belief struct {
	posterior *scopePosterior
	chance    float32 // That it is linked, before its own answers are counted,
	linked    float32 // and after.
	cost      float32 // The questions that it is expected to take.
	label     prior.Label
	age       uint16
	plain     bool // The shape accounts for its link.
}

// sure is the chance of a no from which it teaches next to nothing.
const sure = 0.9

// defers reports whether to pass over the deferrable cells for now. Their no is sure, and will not be needed
// if a stronger rule turns up on the scope.
func (b *belief) defers() bool {
	return b.plain && b.linked*b.posterior.likeliest > sure && b.posterior.undeferrable > 0
}

// priority is the highest chance of a no among the cells to be asked about.
func (b *belief) priority() float32 {
	if b.defers() {
		return b.linked * b.posterior.undeferrable
	}
	return b.linked * b.posterior.likeliest
}

// questionsLeft is about how many questions the scope will take: the bits of its likeliest no, but a whole
// question if that comes. Once it is labelled, what is unlikely on it will be cleared in passing.
func (b *belief) questionsLeft() float32 {
	chance := b.linked * b.posterior.likeliest
	if chance < inDoubt && (b.label.Linked || b.label.Absent > 0.4) {
		return 0
	}
	// A float's bits are its logarithm to within a tenth, which is plenty, at a tenth of the cost.
	bits := 127 - float32(math.Float32bits(chance))/(1<<23)
	return chance * max(1, bits+(1-chance)/math.Ln2)
}
