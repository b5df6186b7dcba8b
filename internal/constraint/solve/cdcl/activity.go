package cdcl

import "container/heap"

// Each conflict counts more than the one before. As in Glucose, by much at first, which suits a short search.
const (
	firstGrowth = 1.25
	lastGrowth  = 1.05
	growthStep  = 2.5e-6
)

// An activity ranks the variables that have been in a conflict by how lately and how often (VSIDS; Moskewicz et al. 2001).
type activity struct {
	score             []float64
	place             []int // In the queue, from 1.
	queue             []Lit
	increment, growth float64
}

func (a *activity) reset(variables int) {
	a.score, a.place = append(a.score[:0], make([]float64, variables)...), append(a.place[:0], make([]int, variables)...)
	a.queue, a.increment, a.growth = a.queue[:0], 1, firstGrowth
}

func (a *activity) bump(v Lit) {
	for int(v) >= len(a.score) {
		a.score, a.place = append(a.score, 0), append(a.place, 0)
	}
	if a.score[v] += a.increment; a.place[v] > 0 {
		heap.Fix(a, a.place[v]-1)
	}
}

func (a *activity) age() {
	const largest = 1e100
	a.growth = max(a.growth-growthStep, lastGrowth)
	if a.increment *= a.growth; a.increment > largest {
		for v, score := range a.score {
			if score > 0 {
				a.score[v] = max(score/largest, 1/largest)
			}
		}
		a.increment /= largest
	}
}

// restore queues a variable that has lost its value, if it has a rank.
func (a *activity) restore(v Lit) {
	if int(v) < len(a.score) && a.score[v] > 0 && a.place[v] == 0 {
		a.queue, a.place[v] = append(a.queue, v), len(a.queue)+1
		heap.Fix(a, len(a.queue)-1)
	}
}

func (a *activity) take() Lit {
	v := a.queue[0]
	heap.Pop(a)
	return v
}

func (a *activity) Len() int           { return len(a.queue) }
func (a *activity) Less(i, j int) bool { return a.score[a.queue[i]] > a.score[a.queue[j]] }

func (a *activity) Swap(i, j int) {
	a.queue[i], a.queue[j] = a.queue[j], a.queue[i]
	a.place[a.queue[i]], a.place[a.queue[j]] = i+1, j+1
}

// Push and Pop pass no variables, since an interface would take an allocation for each.
func (a *activity) Push(any) {}

func (a *activity) Pop() any {
	last := len(a.queue) - 1
	a.place[a.queue[last]], a.queue = 0, a.queue[:last]
	return nil
}
