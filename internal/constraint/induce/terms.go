package induce

// The depths of a quantity. Its view, its site and its term each add to it, and one that is deeper still is not looked at.
const (
	simple   = iota
	compound // It is tried after the simple ones.
	exact    // It is held to no limit, since among so many some would be by luck: it is one constant, or nothing.
	unused
)

const (
	largeDomain  = 40 // A domain of which no value is counted.
	mostPatterns = 36 // The combinations of values in one term.
)

// A term is an expression on a site's cells, $a to $d. In it, $i is the site's index, $n the size of that index's axis,
// and $m the number of values; and $u, $v and $w run through a small domain.
// It has a depth for each use: alone, in an all-different, and in a sum or a count.
type term struct {
	text                    string
	alone, distinct, summed int
}

// terms lists them by their number of cells.
var terms = [][]term{
	1: {
		{"$a", simple, simple, simple},
		{"$a == $v", simple, unused, simple},
		{"$a != $v", compound, unused, unused},
		{"($a + $i) % $n", exact, simple, unused},
		{"($a - $i + $n) % $n", simple, simple, unused},
		{"$a + $i", compound, simple, unused},
		{"$a - $i", simple, simple, unused},
		{"abs($a - $i)", unused, simple, exact},
		{"$a + 2 * $i", exact, compound, unused},
		{"$a - 2 * $i", exact, compound, unused},
		{"($i + 1) * $a", unused, compound, compound},
		{"$a * $a", unused, unused, exact},
		{"$a % 2", compound, unused, exact},
		{"($a + $i) % 2", compound, unused, unused},
	},
	2: {
		{"$a != $b", simple, unused, compound},
		{"$a == $b", simple, unused, compound},
		{"$b - $a", simple, simple, unused},
		{"abs($b - $a)", simple, simple, exact},
		{"$a + $b", simple, simple, unused},
		{"$a * $b", exact, compound, compound},
		{"$a < $b", unused, unused, exact},
		{"$b - $a - $i", compound, unused, unused},
		{"abs($b - $a) - $i", exact, unused, unused},
		{"$b - 2 * $a", exact, unused, unused},
		{"($a + $b) % 2", compound, unused, unused},
		{"($b - $a + $m) % $m", exact, compound, unused},
		{"$a * $m + $b", unused, compound, unused},
		{"$a != $u || $b != $v", compound, unused, unused},
	},
	3: {
		{"$a != $b || $a != $c", simple, unused, unused},
		{"$a != $v || $b != $v || $c != $v", simple, unused, unused},
		{"$a != $u || $b != $v || $c != $w", compound, unused, unused},
		{"$a - 2 * $b + $c", simple, unused, unused},
		{"$a + $b - $c", compound, unused, unused},
		{"$b + $c - $a", compound, unused, unused},
		{"$a + $c - $b", compound, unused, unused},
		{"$a * $b - $c", compound, unused, unused},
		{"abs($a - $b) - $c", compound, unused, unused},
		{"abs($b - $c) - $a", compound, unused, unused},
		{"$a >= $b || $b >= $c", simple, unused, unused},
		{"$a >= $c || $c >= $b", simple, unused, unused},
		{"$b >= $a || $a >= $c", simple, unused, unused},
		{"$b >= $c || $c >= $a", simple, unused, unused},
		{"$c >= $a || $a >= $b", simple, unused, unused},
		{"$c >= $b || $b >= $a", simple, unused, unused},
		{"$b >= $a || $b >= $c", simple, unused, unused},
		{"$b <= $a || $b <= $c", simple, unused, unused},
	},
	4: {
		{"$a != $b || $a != $c || $a != $d", simple, unused, unused},
		{"$a != $v || $b != $v || $c != $v || $d != $v", simple, unused, unused},
		{"$a - $b - $c + $d", simple, unused, unused},
	},
}
