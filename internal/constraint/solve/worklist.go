package solve

// A worklist is a set of numbers that are taken in the order added.
type worklist struct {
	items  []int32 // Those before head are taken.
	head   int
	listed []bool
}

func (l *worklist) len() int { return len(l.items) - l.head }

func (l *worklist) add(i int32) {
	for int(i) >= len(l.listed) {
		l.listed = append(l.listed, false)
	}
	if !l.listed[i] {
		l.listed[i] = true
		l.items = append(l.items, i)
	}
}

func (l *worklist) take() int32 {
	i := l.items[l.head]
	l.listed[i] = false
	if l.head++; 2*l.head >= len(l.items) {
		l.items, l.head = append(l.items[:0], l.items[l.head:]...), 0
	}
	return i
}

func (l *worklist) clear() {
	for _, i := range l.items[l.head:] {
		l.listed[i] = false
	}
	l.items, l.head = l.items[:0], 0
}
