package limits

// foresight is the chance that an oracle rejects a count which is lost but not complete.
const foresight = 0.35

// A belief is the distribution of one measure's bound, over its interval.
type belief struct {
	// cuts divide the levels into buckets, from the accepted one to the proved one.
	cuts []int
	// mass has the chance of each bucket and, last, that there is no bound tighter than the proved one.
	mass      []float64
	tolerated int
}

// share is the part of a bucket that lies below a level.
func (b *belief) share(bucket, level int) float64 {
	from, to := b.cuts[bucket], b.cuts[bucket+1]
	if level >= to {
		return 1
	}
	return float64(level-from) / float64(to-from)
}

// below is the chance that the bound is below a level, which the oracle would then reject.
func (b *belief) below(level int) (chance float64) {
	for i := 0; i+1 < len(b.cuts) && b.cuts[i] < level; i++ {
		chance += b.mass[i] * b.share(i, level)
	}
	return chance
}

// exists is the chance that there is a bound still to find.
func (b *belief) exists() float64 { return 1 - b.mass[len(b.mass)-1] }

// quantile is the least level that is rejected with some chance, or else the most that tells anything.
func (b *belief) quantile(chance float64) int {
	for i, mass := range b.mass[:len(b.mass)-1] {
		if mass >= chance {
			return b.cuts[i] + max(1, int(float64(b.cuts[i+1]-b.cuts[i])*chance/mass))
		}
		chance -= mass
	}
	return b.cuts[len(b.cuts)-1]
}

// weigh multiplies the odds that the bound is below a level by a ratio, or divides them to take that back.
func (b *belief) weigh(level int, ratio float64, back bool) {
	total := 0.0
	for i := range b.mass {
		if i+1 < len(b.cuts) && b.cuts[i] < level {
			factor := 1 + (ratio-1)*b.share(i, level)
			if back {
				factor = 1 / factor
			}
			b.mass[i] *= factor
		}
		total += b.mass[i]
	}
	for i := range b.mass {
		b.mass[i] /= total
	}
}

// risk is the chance that the oracle rejects a question for one measure's sake.
func (b *belief) risk(lost, shown int) float64 {
	chance := b.below(shown)
	if lost > shown {
		chance += b.foreseen(lost) * (b.below(lost) - chance)
	}
	return chance
}

// foreseen is the chance that the oracle judges a level that is lost but not shown.
func (b *belief) foreseen(lost int) float64 {
	const lapse = 0.002
	if lost <= b.tolerated {
		return lapse
	}
	return foresight
}
