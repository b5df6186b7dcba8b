package dominance

import "container/heap"

// A queue gives back its items cheapest first.
type queue[T any] []entry[T]

type entry[T any] struct {
	item T
	cost float64
}

func (q *queue[T]) push(item T, cost float64) { heap.Push(q, entry[T]{item, cost}) }
func (q *queue[T]) pop() T                    { return heap.Pop(q).(entry[T]).item }

func (q *queue[T]) Len() int           { return len(*q) }
func (q *queue[T]) Less(i, j int) bool { return (*q)[i].cost < (*q)[j].cost }
func (q *queue[T]) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue[T]) Push(x any)         { *q = append(*q, x.(entry[T])) }

func (q *queue[T]) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
